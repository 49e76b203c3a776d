"""A record's own page, and how other pages show a record."""
