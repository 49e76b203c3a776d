"""Measuring the methods on a linkage's records."""
