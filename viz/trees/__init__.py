"""The weights of all spanning trees."""
