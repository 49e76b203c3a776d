"""Terms and their similarities, names and dates."""
