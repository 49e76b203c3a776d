"""Record linkage within one language and between Japanese and English."""

from linkage_core.api import link
from linkage_core.errors import InputError
from linkage_core.links import Link

__all__ = ["InputError", "Link", "link"]
