"""Downloads of a linkage, and the import of decisions."""
