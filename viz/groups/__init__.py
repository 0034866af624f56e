"""Hidden groups of rows."""
