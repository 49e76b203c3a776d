"""Record linkage within one language and between Japanese and English."""

from linkage_core.api import LinkedRecords, link, read
from linkage_core.errors import InputError

__all__ = ["InputError", "LinkedRecords", "link", "read"]
