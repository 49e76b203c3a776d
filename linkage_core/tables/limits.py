"""How large the lists that users supply may be. The server's columns are as wide."""

MAX_ARTISTS = 200_000
MAX_NAME_LENGTH = 200
MAX_GENERATION = 99
MAX_PAIRS = 200_000
MAX_TERM_LENGTH = 320  # two such terms fit in an entry of a PostgreSQL index
