"""Splitting and merging a deduplication's clusters, by decisions on their records."""
