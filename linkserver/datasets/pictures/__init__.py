"""Zips of pictures, and which of them each record shows."""
