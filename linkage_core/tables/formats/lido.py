"""The parts of a LIDO record that say which object it is. Its paths are too long and too many to be columns."""

from collections.abc import Iterable
from typing import Any
from xml.etree.ElementTree import Element

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

_MAKING = ("production", "creation", "design", "printing", "herstellung", "lido00007", "lido00012", "制作")
_PLAIN = {
    "inventory number": ".//repositorySet/workID",
    "type": ".//objectWorkType/term",
    "dimensions": ".//displayObjectMeasurements",
    "description": ".//objectDescriptionSet/descriptiveNoteValue",
    "repository": ".//repositoryName/legalBodyName/appellationValue",
    "link": ".//recordInfoLink",
}


def lido_record(record: Element) -> dict[str, Any]:
    """`record` has no namespaces in its tags."""
    fields: dict[str, Any] = {"record id": _texts(record.iterfind("lidoRecID"))[:1]}
    for section in record.iterfind("descriptiveMetadata"):
        for titles in section.iterfind(".//titleWrap/titleSet"):
            kind = "series" if "serie" in _attribute(titles, "type").casefold() else "title"
            for title in titles.iterfind("appellationValue"):
                language = title.get(XML_LANG) or section.get(XML_LANG)
                fields.setdefault(f"{kind}.{language}" if language else kind, []).extend(_texts([title]))
    # Other events name owners and the dates of sales.
    making = [event for event in record.iterfind(".//eventSet/event") if _is_making(event)]
    fields["artist"] = _distinct(_name(actor) for event in making for actor in event.iterfind("eventActor"))
    fields["date"] = _distinct(_date(date) for event in making for date in event.iterfind("eventDate"))[:1]
    fields["medium"] = _texts(found for event in making for found in event.iterfind(".//displayMaterialsTech"))
    return fields | {name: _texts(record.iterfind(path)) for name, path in _PLAIN.items()}


def _is_making(event: Element) -> bool:
    kind = " ".join(text for part in event.iterfind("eventType") for text in part.itertext()).casefold()
    return not kind.strip() or any(word in kind for word in _MAKING)


def _name(actor: Element) -> str:
    names = sorted(
        actor.iterfind(".//nameActorSet/appellationValue"), key=lambda n: "pref" not in _attribute(n, "pref")
    )
    return next(iter(_texts([*names, *actor.iterfind("displayActorInRole")])), "")


def _date(date: Element) -> str:
    shown = _texts(date.iterfind("displayDate"))
    return shown[0] if shown else "–".join(_texts(date.iterfind("date/*")))


def _attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.attrib.items() if key.rpartition("}")[2] == name), "")


def _texts(elements: Iterable[Element]) -> list[str]:
    return _distinct("".join(element.itertext()).strip() for element in elements)


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, texts)))
