"""Matching single records against a table that has been analysed once."""
