"""Cuts out the narrator's words where no quotation mark sets them off."""

import re
from collections.abc import Iterable, Iterator

from annotator.scheme import Span
from annotator.suggest.lexicon import ABBREVIATIONS, TITLES, WORD
from annotator.suggest.verbs import SPEECH_VERBS

_STAGE_DIRECTION = re.compile(
    r"""\((?:(?:\w+ly\s|half\s|still\s|rather\s)?
    (?!(?:accord|ow|be|hav|suppos|consider|except|noth|someth)ing)[a-z]+ing(?:ly)?\b
    |(?:with|in)\s+an?\s[^()]{0,40}?(?:smile|sigh|voice|tone|accent|look|laugh|whisper|glance|bow|air)\b
    |to\s+[A-Z]|(?:here\s+)?s?he\s+\w+ed\b)[^()]{0,200}\)""",
    re.VERBOSE,
)
_FIRST_OR_SECOND_PERSON = re.compile(r"\b(?:I|me|my|we|us|our|you|your)\b")
_PAUSE = re.compile(r"(?:[,!?…]|\.\.\.)\s+")
_FRENCH_TAG = re.compile(
    r"""(?:se\s+|s['’]|lui\s+|me\s+|m['’])?
    (?:(?:dit|dirent|dis|disait|fit|reprit|répondi[st]|répondirent|répondait|interrompit|poursuivit|repartit
    |(?:demand|écri|cri|répliqu|ajout|murmur|répét|continu|observ|pens|soupir|hurl|ripost|balbuti|exclam
    |déclar|affirm|insist|grommel|interroge|chuchot)(?:a|ai|ait|èrent))\b
    |\w+a-t-(?:il|elle)\b(?![^.!]{0,200}\?))""",
    re.VERBOSE,
)
_TAG_END = re.compile(r"(?P<word>\w*)(?<!\w\w{24})[_)]?(?:(?P<stop>[.:;])|,)(?=\s|$)")
_MORE_NARRATION = re.compile(
    r"\s+(?:\w+(?<!th)ing|\w+ly(?=,)|who|whose|with\s+an?|in\s+an?|as\s+s?he|qui|dont|en\s+(?:\w+\s+)?\w+ant"
    r"|après|avec|sans|d['’]une?)\b"
)
_BETWEEN_DASHES = re.compile(r"\s[—―](?=[a-zà-ÿ])[^—―]*[—―]?")  # Spanish: —Sí —dijo Ana—. Ven.


def opens_with_tag(text: str, start: int) -> bool:
    """Whether words such as "said Tom" or "the old man asked" begin here."""
    clause = re.split(r"[,;:!?\"“”]", text[start : start + 60].lstrip(" \n,—–-"), maxsplit=1)[0]
    words: list[str] = WORD.findall(clause)[:5]
    verb = next((at for at, word in enumerate(words) if word in SPEECH_VERBS), None)
    if verb is None or words[verb].endswith("ing"):
        return False
    subject = words[:verb] or words[1:2]
    if not subject:
        return False
    if subject[0] in ("he", "she", "I", "they"):
        return len(subject) == 1
    described = subject[0] in ("the", "his", "her", "my") or subject[0] in TITLES
    return described or all(word[0].isupper() for word in subject)


def without_stage_directions(text: str, speech: Span) -> list[Span]:
    """The pieces of a speech around asides such as "(turning to the window)"."""
    asides = _STAGE_DIRECTION.finditer(text, *speech)
    cuts = (Span(*aside.span()) for aside in asides if not _FIRST_OR_SECOND_PERSON.search(aside.group()))
    return _around(text, speech, cuts)


def without_tags(text: str, speech: Span, *, english: bool) -> list[Span]:
    """The pieces of a speech around the tag that stands unmarked inside it: "Come in, said Tom, and sit"."""
    dashed = [Span(*tag.span()) for tag in _BETWEEN_DASHES.finditer(text, *speech)]
    return _around(text, speech, dashed if dashed and not english else _tags(text, speech, english))


def _tags(text: str, speech: Span, english: bool) -> Iterator[Span]:
    read = speech.start
    for pause in _PAUSE.finditer(text, *speech):
        start = pause.end()
        if start >= read and (opens_with_tag(text, start) if english else _FRENCH_TAG.match(text, start)):
            read = _tag_end(text, start, speech.end)
            yield Span(start, read)
            if english:  # A later "he said" is more often the speaker's own report.
                return


def _tag_end(text: str, start: int, end: int) -> int:
    for pause in _TAG_END.finditer(text, start, end):
        if pause["stop"]:
            if pause["word"].lower() not in ABBREVIATIONS | {"mm"}:
                return pause.end()
        elif not _MORE_NARRATION.match(text, pause.end(), end):
            return pause.end()
    return end


def _around(text: str, speech: Span, cuts: Iterable[Span]) -> list[Span]:
    edges = [speech.start, *(edge for cut in cuts for edge in cut), speech.end]
    pieces = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        piece = text[start:end]
        if WORD.search(piece):
            lead = piece.lstrip() if start == speech.start else piece.lstrip(" \t\n,.;:—–-")
            pieces.append(Span(end - len(lead), start + len(piece.rstrip())))
    return pieces
