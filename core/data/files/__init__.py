"""From a file to named columns of text.

A layout is recognised only by a mark that can't be data, or by a check on the numbers. Otherwise
the file is taken as written, and where two readings would differ, a `Doubt` asks.
"""
