"""Every URL in the URLconf, and the least role that may read it and write to it."""

import re
from typing import NamedTuple

from django.urls import URLResolver, get_resolver

LADDER = NOBODY, NO_ROLE, VIEWER, REVIEWER, MANAGER = "nobody", "no role", "viewer", "reviewer", "manager"
HINT = "Add a rule for it to tests/linkserver/walk/routes.py."

VOCABULARY, ALIGNMENTS = r"admin/vocabulary/\w+", "admin/training/annotatedalignment"
LINKAGE, DATASET = "admin/linkage/<linkage_id>", "admin/dataset/<dataset_id>"

# The first that matches holds. None is no role at all: the URL only reads, or only writes.
RULES = [
    ("|admin/log(in|out)/|health/|language/|api/v1/(schema|docs)/|api/", NOBODY, NOBODY),
    ("reconcile/.*", NOBODY, NOBODY),  # the address holds the token
    ("admin/(|password_change/.*|tokens/|jsi18n/|search/|<url>|r/.*)", NO_ROLE, NO_ROLE),
    (r"admin/\w+/\w+/<object_id>/", NO_ROLE, NO_ROLE),  # Django's redirect to change/
    ("admin/(jobs/job|decisions/decision)/(add|<object_id>/delete)/", None, None),
    ("admin/(autocomplete|evaluation/evaluation/add)/", None, None),
    ("admin/(colleagues|backups|tokens/openrefine|upload)/.*", MANAGER, MANAGER),
    (f"{DATASET}/(openrefine|update|columns|pictures.*)/", MANAGER, MANAGER),
    (f"({VOCABULARY}|{ALIGNMENTS})/(add|upload|<object_id>/delete)/", REVIEWER, REVIEWER),
    (f"({VOCABULARY}|{ALIGNMENTS})/<object_id>/change/|{VOCABULARY}/", VIEWER, REVIEWER),
    (r"admin/\w+/\w+/(add|upload|<\w+>/delete)/", MANAGER, MANAGER),
    (r"admin/(linking/linkage|jobs/job|embeddings/mapping)/<object_id>/change/|admin/update/.*", VIEWER, MANAGER),
    ("admin/sample/", None, MANAGER),
    ("admin/review/<linkage_id>/<record_id>/", VIEWER, REVIEWER),
    ("admin/review/<linkage_id>/move/", None, VIEWER),
    ("admin/review/<linkage_id>/alignment/.*", REVIEWER, REVIEWER),
    (f"{LINKAGE}/settings/", MANAGER, MANAGER),
    (f"{LINKAGE}/evaluations/", VIEWER, MANAGER),
    (f"{LINKAGE}/(glossary|bulk|contradictions|clusters/of/<record_id>)/", VIEWER, REVIEWER),
    (f"{LINKAGE}/(import|bulk/.+|clusters/(merge|undo))/", REVIEWER, REVIEWER),
    ("api/v1/(align|datasets/<pk>/match)/", None, VIEWER),
    ("api/v1/(decisions|alignments)/import/", None, REVIEWER),
    ("api/v1/(decisions|alignments)/.*", VIEWER, REVIEWER),
    ("api/v1/(reimports/<pk>/apply|jobs/<pk>/cancel)/", None, MANAGER),
    ("api/v1/(datasets|linkages|reimports|jobs)/(<pk>/)?", VIEWER, MANAGER),
    ("(admin|api/v1)/.*", VIEWER, None),
]


class Route(NamedTuple):
    pattern: str  # each parameter is written <name>
    reader: str | None
    writer: str | None

    @property
    def is_page(self):
        return self.pattern.startswith("admin/")

    def serves(self, path):
        return re.fullmatch("/" + re.sub(r"<\w+>", "[^/]+", self.pattern), path)


def reaches(who, least):
    return least is not None and LADDER.index(who) >= LADDER.index(least)


def routes():
    for pattern in dict.fromkeys(_patterns(get_resolver().url_patterns)):
        roles = next((roles for rule, *roles in RULES if re.fullmatch(rule, pattern)), None)
        assert roles, f"Who may use {pattern}? {HINT}"
        yield Route(pattern, *roles)


def _patterns(entries, start=""):
    for entry in entries:
        written = re.sub(r"\(\?P(<\w+>)[^)]*\)|<\w+:(\w+>)", lambda part: part[1] or f"<{part[2]}", str(entry.pattern))
        pattern = start + written.strip("^$").removesuffix("?")
        yield from _patterns(entry.url_patterns, pattern) if isinstance(entry, URLResolver) else [pattern]
