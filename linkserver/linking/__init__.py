"""Linkages, their runs, and the links that the runs propose."""
