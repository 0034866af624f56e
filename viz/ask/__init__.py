"""The Ask page: beliefs given evidence, predictions, filled blanks and odd rows."""
