"""Background work as ordered stages of chunks. PostgreSQL holds the truth; the broker carries only ids."""
