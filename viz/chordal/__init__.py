"""The weights of a skeleton's orientations."""
