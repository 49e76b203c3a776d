"""SSSOM and JSON-LD, in which a record is an IRI and a link is a predicate."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any
from uuid import uuid4

from linkage_core.exports.content import Pair, Side, Status
from linkage_core.exports.text import Row, as_json, delimited, in_parts

# Two museums normally hold two impressions of one design, which are not one thing.
PREDICATES = CLOSE_MATCH, _, _ = "skos:closeMatch", "skos:exactMatch", "owl:sameAs"
_RELATED = "skos:relatedMatch"
_NOTHING = "sssom:NoTermFound"
_VOCABULARIES = {
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "semapv": "https://w3id.org/semapv/vocab/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "sssom": "https://w3id.org/sssom/",
}
_SSSOM_COLUMNS = (
    "subject_id", "subject_label", "predicate_id", "predicate_modifier", "object_id", "object_label",
    "mapping_justification", "author_label", "subject_source", "object_source", "mapping_date", "confidence", "comment",
)  # fmt: skip


def sssom_file(left: Side, right: Side, pairs: Iterable[Pair], predicate: str) -> Iterator[bytes]:
    # One namespace may have only one prefix.
    ours, theirs = ("record", "record") if left.namespace == right.namespace else ("left", "right")
    prefixes = {ours: left.namespace, theirs: right.namespace} | _VOCABULARIES
    metadata = {
        "mapping_set_id": f"urn:uuid:{uuid4()}",
        "mapping_set_title": _one_line(f"{left.name} → {right.name}"),
        "license": "https://w3id.org/sssom/license/unspecified",
        "mapping_tool": "linkserver",
    }
    header = [
        "#curie_map:\n",
        *(f"#  {prefix}: {as_json(namespace)}\n" for prefix, namespace in prefixes.items()),  # JSON is also YAML
        *(f"#{name}: {as_json(value)}\n" for name, value in metadata.items()),
    ]

    def row(pair: Pair) -> Row:
        return [
            f"{ours}:{pair.left.quoted_id}" if pair.left else _NOTHING,
            pair.left and _one_line(pair.left.title),
            _RELATED if pair.status is Status.RELATED else predicate,
            "Not" if pair.status is Status.REJECTED else None,
            f"{theirs}:{pair.right.quoted_id}" if pair.right else _NOTHING,
            pair.right and _one_line(pair.right.title),
            _justification(pair),
            _one_line(pair.decided_by or "").replace("|", "/"),  # a bar would separate two authors
            f"{ours}:",
            f"{theirs}:",
            pair.decided_at.date().isoformat() if pair.decided_at else None,
            pair.probability,
            _one_line(_comment(pair)),
        ]

    return in_parts(
        chain(header, delimited(chain([_SSSOM_COLUMNS], map(row, pairs)), delimiter="\t", lineterminator="\n"))
    )


def json_ld_file(left: Side, right: Side, pairs: Iterable[Pair], predicate: str) -> Iterator[bytes]:
    """Each link is described as a statement, but only an accepted one is also asserted."""
    context = _VOCABULARIES | {
        "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
        "dcterms": "http://purl.org/dc/terms/",
        "label": "rdfs:label",
        "subject": "rdf:subject",
        "predicate": {"@id": "rdf:predicate", "@type": "@id"},
        "object": "rdf:object",
        "justification": {"@id": "sssom:mapping_justification", "@type": "@id"},
        "confidence": {"@id": "sssom:confidence", "@type": "http://www.w3.org/2001/XMLSchema#double"},
        "creator": "sssom:author_label",
        "created": {"@id": "dcterms:created", "@type": "http://www.w3.org/2001/XMLSchema#dateTime"},
        "comment": "rdfs:comment",
    }

    def statement(pair: Pair) -> dict[str, Any]:
        assert pair.left and pair.right
        asserted = {predicate: {"@id": right.iri(pair.right)}} if pair.status is Status.ACCEPTED else {}
        described = {
            "@type": "rdf:Statement",
            "subject": {"@id": left.iri(pair.left), "label": pair.left.title, **asserted},
            "predicate": predicate,
            "object": {"@id": right.iri(pair.right), "label": pair.right.title},
            "justification": _justification(pair),
            "confidence": pair.probability,
            "creator": pair.decided_by,
            "created": pair.decided_at and pair.decided_at.isoformat(),
            "comment": _comment(pair) or None,
        }
        return {name: value for name, value in described.items() if value is not None}

    nodes = (f"{',' if at else ''}\n{as_json(statement(pair))}" for at, pair in enumerate(pairs))
    return in_parts(chain([f'{{"@context": {as_json(context)},\n"@graph": ['], nodes, ["\n]}\n"]))


def _justification(pair: Pair) -> str:
    unseen = pair.status is Status.UNREVIEWED or pair.in_bulk
    return "semapv:CompositeMatching" if unseen else "semapv:ManualMappingCuration"


def _comment(pair: Pair) -> str:
    changed = "(A record has changed since this decision.)" if pair.outdated else None
    note = "accepted in bulk" if pair.in_bulk else pair.note
    return "unreviewed" if pair.status is Status.UNREVIEWED else " ".join(filter(None, [note, changed]))


def _one_line(text: str) -> str:
    if not text.isprintable():
        text = "".join(letter if letter.isprintable() else " " for letter in text)
    return " ".join(text.split())
