"""Files to the scheme's values and back: one module for each format, behind one registry."""

from pathlib import Path

from annotator.formats import character_list, pdnc
from annotator.formats.editions import transfer
from annotator.formats.files import File, gather, load, pack, save
from annotator.formats.reading import read, read_all, read_each, read_files
from annotator.formats.registry import READERS, WRITERS, write, write_corpus
from annotator.formats.report import Reading, Report, Role
from annotator.scheme import Character, InputError, Span

__all__ = [
    "READERS",
    "WRITERS",
    "File",
    "Reading",
    "Report",
    "Role",
    "gather",
    "load",
    "pack",
    "read",
    "read_all",
    "read_characters",
    "read_each",
    "read_files",
    "read_spans",
    "save",
    "transfer",
    "write",
    "write_corpus",
]


def read_characters(path: Path) -> tuple[Character, ...]:
    """A character_info.csv, or any other character list."""
    return character_list.read_cast(_one_file(path), Report()).characters


def read_spans(path: Path, text: Path) -> tuple[str, list[tuple[Span, ...]]]:
    """A text as it is, wrapper and all, and the parts that a quotation_info.csv gives in it."""
    return pdnc.read_spans(_one_file(path), _one_file(text))


def _one_file(path: Path) -> File:
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. Name one file.")
    return load(path)[0]
