"""Deleting datasets and linkages, which first says how many decisions they hold."""
