import logging
import re

# Also a token in an address that is mistyped or cut short.
_TOKEN = re.compile(r"(?<=/)[0-9a-f]{32,}")


class WithoutTokens(logging.Formatter):
    """Django and gunicorn log the address of a request that fails, and a service's address holds its token."""

    def format(self, record: logging.LogRecord) -> str:
        return _TOKEN.sub("[token]", super().format(record))
