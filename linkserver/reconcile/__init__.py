"""Datasets as services of the W3C Reconciliation API 0.2, which OpenRefine speaks."""
