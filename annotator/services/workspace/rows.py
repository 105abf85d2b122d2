"""A layer's items together with their versions, on which edits are based."""

import msgspec
from django.db.models import QuerySet
from msgspec import Struct

from annotator.models import StoredCharacter, StoredQuotation
from annotator.scheme import Character, Quotation


class CharacterRow(Struct, frozen=True):
    version: str
    value: Character


class QuotationRow(Struct, frozen=True):
    version: str
    value: Quotation


def character_row(version: str, value: str) -> CharacterRow:
    return CharacterRow(version, msgspec.json.decode(value, type=Character))


def quotation_row(version: str, value: str) -> QuotationRow:
    return QuotationRow(version, msgspec.json.decode(value, type=Quotation))


def character_rows(stored: QuerySet[StoredCharacter]) -> list[CharacterRow]:
    return [character_row(*row) for row in stored.order_by("pk").values_list("version", "value")]


def quotation_rows(stored: QuerySet[StoredQuotation]) -> list[QuotationRow]:
    return [quotation_row(*row) for row in stored.values_list("version", "value")]
