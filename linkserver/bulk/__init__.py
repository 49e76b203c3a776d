"""Accepting many likely links at once, after checking a random sample of them."""
