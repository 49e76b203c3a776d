"""Large values kept in PostgreSQL in parts, so that workers need no shared folder."""
