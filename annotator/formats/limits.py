"""How much Quoth takes in. docs/formats.md states these figures."""

from annotator.scheme import InputError

MB = 1024 * 1024
TEXT_CHARACTERS = 20 * MB
FILE_BYTES = 100 * MB
TOTAL_BYTES = 250 * MB  # Of one upload or folder, unpacked.
FILES = 5000
TABLE_ROWS = 500_000
TABLE_COLUMNS = 100
LIST_ITEMS = 50_000  # In one cell.
NAME_CHARACTERS = 200


def check_text_length(source: str, characters: int) -> None:
    if characters > TEXT_CHARACTERS:
        raise InputError(f"{source}: the text is over {TEXT_CHARACTERS // MB} MB. Divide it into volumes.")
