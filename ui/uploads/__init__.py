"""A visitor's own files."""
