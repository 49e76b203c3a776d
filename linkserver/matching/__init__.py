"""Records that are not stored: ranked against a dataset, or aligned with each other."""
