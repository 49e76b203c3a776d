"""Word vectors, the linear mapping between two languages, and the optional sentence encoder."""
