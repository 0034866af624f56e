"""A sweep's findings."""
