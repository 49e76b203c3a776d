"""Deciding on a linkage's links, on the page and over REST."""
