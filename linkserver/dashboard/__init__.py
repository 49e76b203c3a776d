"""The home page, and the sample that it offers."""
