"""How large the files and lists that users supply may be. The server's columns are as wide."""

from linkage_core.errors import InputError, gettext_noop

MEGABYTE = 2**20

MAX_BYTES = 500 * MEGABYTE  # once unpacked
MAX_NESTED_BYTES = 200 * MEGABYTE  # JSON and XML take many times their size in memory
MAX_NESTED_PARTS = 10_000_000  # JSON's objects and lists, or XML's elements
MAX_RECORDS = 2_000_000
MAX_COLUMNS = 1000
MAX_CELLS = 50_000_000
MAX_CELL_LENGTH = 1_000_000
MAX_DEPTH = 50
MAX_PROBLEMS = 1000  # of one kind; no more are looked for

MAX_ARTISTS = 200_000
MAX_NAME_LENGTH = 200
MAX_GENERATION = 99
MAX_PAIRS = 200_000
MAX_TERM_LENGTH = 320  # two such terms fit in an entry of a PostgreSQL index


def check_bytes(size: int, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise InputError(gettext_noop("The file holds more than %(limit)s MB."), limit=limit // MEGABYTE)


def check_nested(size: int, parts: int) -> None:
    check_bytes(size, MAX_NESTED_BYTES)
    if parts > MAX_NESTED_PARTS:
        raise InputError(
            gettext_noop("The file has more than %(limit)s objects or elements. Export it as CSV."),
            limit=f"{MAX_NESTED_PARTS:,}",
        )


def check_size(records: int, columns: int) -> None:
    if records > MAX_RECORDS or columns > MAX_COLUMNS or records * columns > MAX_CELLS:
        raise too_large()


def too_large() -> InputError:
    return InputError(
        gettext_noop("The table is too large: the limits are %(rows)s rows, %(columns)s columns and %(cells)s cells."),
        rows=f"{MAX_RECORDS:,}",
        columns=f"{MAX_COLUMNS:,}",
        cells=f"{MAX_CELLS:,}",
    )
