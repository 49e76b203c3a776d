"""Metrics and the papers' protocols."""
