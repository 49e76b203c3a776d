"""XML that holds records: LIDO, OAI-PMH with Dublin Core or any other metadata, or one element repeated."""

from collections import defaultdict
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import XMLParser

from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables.formats.lido import XML_LANG, lido_record
from linkage_core.tables.formats.nested import LANGUAGE, VALUE, grid_of_document, grid_of_records, too_deep
from linkage_core.tables.grid import Grid
from linkage_core.tables.limits import MAX_DEPTH
from linkage_core.tables.options import ReadOptions

_MARKUP = {"b", "i", "u", "em", "strong", "br", "sub", "sup", "span"}


def read_xml(text: str, options: ReadOptions) -> Grid:
    root = _parsed(text)
    if root.tag == "Workbook":
        raise InputError(gettext_noop("The file is an Excel 2003 XML workbook. Save it as XLSX or CSV."))
    if records := list(root.iter("lido")):
        return grid_of_records(map(lido_record, records)).found_in(format="LIDO")
    if root.tag == "OAI-PMH" or root.find(".//record/header/identifier") is not None:
        return grid_of_records(map(_harvested, root.iterfind(".//record[metadata]"))).found_in(format="OAI-PMH")
    return grid_of_document(_document(root), options.sheet).found_in(format="XML")


class _ShallowBuilder(TreeBuilder):
    """It drops namespaces, and stops at the first element that lies too deep."""

    depth = 0

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise too_deep()
        return super().start(_local(tag), attributes)

    def end(self, tag: str, /) -> Element:
        self.depth -= 1
        return super().end(_local(tag))


def _parsed(text: str) -> Element:
    """No outside file is ever fetched, and nothing that a DOCTYPE declares is expanded."""

    def refuse(*_: object) -> None:
        raise DefusedXmlException

    parser = XMLParser(target=_ShallowBuilder())
    parser.parser.AttlistDeclHandler = refuse  # a default value is copied into every element, like an entity
    try:
        parser.feed(text.lstrip())
        root: Element = parser.close()
    except DefusedXmlException as error:
        raise InputError(
            gettext_noop("The XML declares entities or defaults in its DOCTYPE, which is unsafe. Export it without.")
        ) from error
    except ParseError as error:
        line, column = error.position
        raise InputError(
            gettext_noop("The file is not valid XML: see line %(line)s, column %(column)s."),
            line=line,
            column=column + 1,
        ) from error
    return root


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _harvested(record: Element) -> dict[str, Any]:
    """A deleted record has no metadata, and never comes here."""
    metadata = _value(next(iter(record.iterfind("metadata/*")), Element("")))
    fields = metadata if isinstance(metadata, dict) else {"text": metadata}
    return {"OAI identifier": record.findtext("header/identifier", "").strip()} | fields


def _document(root: Element) -> Any:
    document = _value(root)
    if len(root) == 1 and len(root[0]):  # a list of one looks like any other child
        return _document(root[0])
    return document if isinstance(document, dict) else []


def _value(element: Element) -> Any:
    """As JSON would hold it."""
    attributes = {
        LANGUAGE if name == XML_LANG else _local(name): value
        for name, value in element.attrib.items()
        if "XMLSchema-instance" not in name
    }
    if all(child.tag in _MARKUP for child in element) and (not len(element) or (element.text or "").strip()):
        text = "".join(element.itertext()).strip()
        return ({VALUE: text} if text else {}) | attributes if attributes else text
    children = defaultdict(list)
    for child in element:
        # <field name="title"> is a column called title.
        named = child.tag in ("field", "column", "str") and child.get("name")
        children[named or child.tag].append("".join(child.itertext()).strip() if named else _value(child))
    attributes.pop(LANGUAGE, None)
    return attributes | {name: values if len(values) > 1 else values[0] for name, values in children.items()}
