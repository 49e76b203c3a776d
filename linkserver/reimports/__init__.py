"""Bringing a dataset up to date from a newer export, after showing what will change."""
