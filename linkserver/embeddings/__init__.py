"""Corpora, word vectors, and the mappings between two languages."""
