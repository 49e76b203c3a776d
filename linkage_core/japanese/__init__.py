"""Japanese dictionaries, readings, romanisation and eras."""
