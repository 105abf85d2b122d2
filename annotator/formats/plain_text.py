"""A novel as plain text."""

import re
from collections import Counter
from collections.abc import Callable

from annotator.formats import gutenberg, limits
from annotator.formats.files import File, Pile
from annotator.formats.report import Report
from annotator.scheme import Book, InputError

_COMMON_WORDS = {
    "en": "the and of to was he she that it you with his her had said",
    "fr": "le les et des une est qui dans pas vous elle il que du dit",
    "de": "der die und das nicht ich sie ist ein zu mit den sich er sagte",
    "es": "el los las y que una por con para su del se lo como dijo",
    "it": "il che di e non per una della gli sono con si era un disse",
    "pt": "o os que não uma com para do da em ao e um ele disse",
    "nl": "het een en van ik niet dat zijn hij op te zij maar met zei",
    "ru": "и в не на что он я с она как но его это было сказал",
}


def recognises(file: File) -> bool:
    return file.is_loose or file.suffix in (".txt", ".text", ".md", ".utf8", ".utf-8")


def read(file: File, pile: Pile, report: Report) -> Book:
    text = _with_line_feeds(_decoded(file))
    book = gutenberg.unwrap(Book(text, language=""), report)
    if not book.text.strip():
        raise InputError(f"{file.name}: there is no text inside the Project Gutenberg wrapper.")
    return book


def indexed_text(file: File, fit: Callable[[str], int], report: Report) -> str:
    """A text that comes with offsets: as it is, unless they `fit` it better with plain line feeds."""
    text = _decoded(file)
    plain = _with_line_feeds(text)
    options = [plain, text] if plain != text else [text]
    if file.data.startswith("\ufeff".encode()):
        options += [f"\ufeff{option}" for option in options]
    best = max(options, key=fit) if len(options) > 1 else text
    if "\r" in text and "\r" not in best:
        report.repair("line ends were changed to those that the offsets count")
    return best


def guess_language(text: str) -> str:
    """English, unless another language's commonest words are clearly more frequent."""
    middle = max(len(text) // 2 - 10_000, 0)
    words = Counter(re.findall(r"\w+", text[middle : middle + 20_000].lower()))
    found = {code: sum(words[word] for word in common.split()) for code, common in _COMMON_WORDS.items()}
    best = max(found, key=found.__getitem__)
    if found[best] < words.total() / 20 and words.total() > 500:
        return "und"
    return best if found[best] > 2 * found["en"] + 3 else "en"


def _decoded(file: File) -> str:
    limits.check_text_length(file.name, len(file.data) // 4)
    text = file.text()
    limits.check_text_length(file.name, len(text))
    if len(re.findall(r"[\x01-\x08\x0e-\x19]", text[:10_000])) > max(len(text[:10_000]) // 100, 2):
        raise InputError(f"{file.name}: this is a binary file, not text.")
    return text


def _with_line_feeds(text: str) -> str:
    # A file that was converted to CRLF twice has two CRs before each LF.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
