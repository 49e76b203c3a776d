"""Linking within one language: terms, their alignment, and the features and models that resolve pairs."""
