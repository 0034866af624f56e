"""Pure functions from results to scenes for the player."""
