"""Project Gutenberg's header, credits and licence, in their old and new wordings."""

import re

from msgspec.structs import replace

from annotator.formats.report import Report
from annotator.scheme import Book

_FLAGS = re.IGNORECASE | re.MULTILINE
_START = re.compile(
    r"^[ \t]*(?:\*{3} ?START OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG[^*]{0,400}\*+"
    r"|\*END[* ]THE SMALL PRINT.*)",
    _FLAGS,
)
_END = re.compile(
    r"^[ \t]*(?:\*{3} ?END OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"|\*{0,3}(?:The )?End of (?:the |this )?Project Gutenberg)",
    _FLAGS,
)
_CREDITS = re.compile(
    r"\s*(?:Produced by|Transcribed (?:from|by)|(?:This )?e-?(?:text|book) (?:was )?(?:prepared|produced|created)"
    r"|Scanned (?:and proofed )?by|Prepared by|Credits:|Note: Project Gutenberg)(?:.|\n(?![ \t]*\n)){0,600}+(?=\n[ \t]*\n)",
    re.IGNORECASE,
)
_BANNER = re.compile(
    r"Project Gutenberg(?:'s| E-?(?:Book|text),?(?: of)?) (.{1,200}?)(?:,? by ([^\n*]{1,100}))?[ *]*$", _FLAGS
)
_LANGUAGES = {
    **{"english": "en", "french": "fr", "german": "de", "spanish": "es", "italian": "it", "dutch": "nl"},
    **{"portuguese": "pt", "finnish": "fi", "swedish": "sv", "danish": "da", "norwegian": "no"},
    **{"polish": "pl", "russian": "ru", "hungarian": "hu", "czech": "cs", "greek": "el", "latin": "la"},
    **{"chinese": "zh", "japanese": "ja", "esperanto": "eo", "catalan": "ca", "tagalog": "tl"},
}


def unwrap(book: Book, report: Report) -> Book:
    """The book without the wrapper, and with the title, author and language that the header gives."""
    starts = list(_START.finditer(book.text, 0, 50_000))
    start = starts[-1].end() if starts else 0
    ending = _END.search(book.text, max(start, len(book.text) - 100_000))
    if not starts and not ending:
        return book
    end = ending.start() if ending else len(book.text)
    header = book.text[:start]
    while credits := _CREDITS.match(book.text, start, end):
        start = credits.end()
    body = book.text[start:end].rstrip()
    first_line = body.rfind("\n", 0, len(body) - len(body.lstrip())) + 1
    report.skip("Project Gutenberg's header and licence")
    banner = _BANNER.search(header)
    language = _field(header, "Language").lower()
    return replace(
        book,
        text=body[first_line:] + "\n",
        title=_field(header, "Title") or book.title or (banner[1] if banner else ""),
        author=_field(header, "Authors?") or book.author or (banner and banner[2]) or "",
        language=_LANGUAGES.get(language, book.language),
    )


def _field(header: str, name: str) -> str:
    match = re.search(rf"^[ \t]*{name} ?: *(.+(?:\n[ \t]+[^\s:][^:\n]*$)*)", header, re.MULTILINE)
    return " ".join(match[1].split()) if match else ""
