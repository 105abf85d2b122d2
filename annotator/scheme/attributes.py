"""The table of attributes. Comparison, voting, figures, reports and the disputes page all walk it."""

from typing import Literal

from msgspec import Struct

# How an attribute is compared, put into words and mixed into another answer.
Kind = Literal["span", "grouping", "person", "people", "choice", "words", "mentions"]
# Chance correction needs answers that recur, so it does not apply to spans and to open-ended answers.
Scale = Literal["open", "spans", "nominal", "sets"]


class AttributeDefinition(Struct, frozen=True):
    name: str
    label: str
    kind: Kind
    scale: Scale
    fields: tuple[str, ...] = ()  # Those of a quotation that hold it, if it has one value a quotation.


ATTRIBUTE_TABLE = (
    AttributeDefinition("span", "Span", "span", "spans"),
    AttributeDefinition("grouping", "Grouping", "grouping", "open"),
    AttributeDefinition("speaker", "Speaker", "person", "nominal", ("speaker",)),
    AttributeDefinition("addressees", "Addressees", "people", "sets", ("addressees",)),
    AttributeDefinition("type", "Type", "choice", "nominal", ("type",)),
    AttributeDefinition(
        "referring_expression",
        "Referring expression",
        "words",
        "open",
        ("referring_expression", "referring_text"),
    ),
    AttributeDefinition("mentions", "Mentions", "mentions", "open"),
)
SINGLE_VALUED = tuple(attribute for attribute in ATTRIBUTE_TABLE if attribute.fields)
