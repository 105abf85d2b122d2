"""Reading and writing XML safely."""

import re

from lxml import etree

from annotator.scheme import InputError

Element = etree._Element

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def parse_xml(name: str, data: bytes) -> Element:
    """Without namespaces, comments or entities of its own."""
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True)
    refuse_entities(name, data)
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name}: this is not well-formed XML ({error.msg}).") from error
    for element in root.iter(etree.Element):
        element.tag = local_name(element.tag)
    return root


def refuse_entities(name: str, data: bytes) -> None:
    if any("<!ENTITY".encode(encoding) in data for encoding in ("ascii", "utf-16-le", "utf-16-be")):
        raise InputError(f"{name}: it defines XML entities, which Quoth does not expand. Remove its DOCTYPE.")


def local_name(tag: object) -> str:
    return str(tag).rpartition("}")[2]


def words_in(element: Element | None) -> str:
    return "" if element is None else " ".join(" ".join(map(str, element.itertext())).split())


def fit_for_xml(text: str) -> str:
    """Each character that XML forbids becomes a space, so that offsets still hold."""
    return _NOT_IN_XML.sub(" ", text)
