"""The Ask page's controls and views."""
