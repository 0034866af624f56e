"""Probabilities given evidence, for every network model.

Everything here works on codes (columns, rows), in which a blank is its column's number of states.
"""
