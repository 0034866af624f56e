"""Lessons: their file, their editor and their export."""
