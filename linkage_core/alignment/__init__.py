"""The term-matching CRF: its features, kernel and training."""
