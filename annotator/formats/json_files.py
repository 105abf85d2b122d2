from typing import TypeVar

import msgspec

from annotator.formats.files import File
from annotator.scheme import InputError

T = TypeVar("T")


def read_json(file: File, shape: type[T]) -> T:
    text = file.text()
    if "\\u0000" in text.replace("\\\\", ""):
        raise InputError(f"{file.name}: it holds the NUL character, which cannot be stored.")
    try:
        return msgspec.json.decode(text, type=shape)
    except msgspec.DecodeError as error:
        raise InputError(f"{file.name}: {error}.") from error
    except RecursionError as error:
        raise InputError(f"{file.name}: the JSON is nested too deep.") from error
