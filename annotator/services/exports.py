"""Taking a novel's or a project's annotations out."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePosixPath

from django.utils.text import slugify
from msgspec.structs import replace

from annotator import formats
from annotator.models import Novel, Project, User
from annotator.scheme import Annotations, Book, Chapter, InputError
from annotator.scheme.wording import counted
from annotator.services.sources import DRAFT, GOLD, Source, choose, choose_one, sources_of

LEFT_OUT = "LEFT-OUT.txt"


@dataclass(frozen=True)
class Export:
    name: str  # Safe in a file system and in a header.
    files: dict[str, bytes]
    summary: str
    folder: str = ""  # What a zip of the files unpacks to.
    has_gaps: bool = False  # Gold lacks quotations, and not just whole chapters that nobody was given.

    def as_one_file(self, *, for_program: bool = False) -> tuple[str, bytes]:
        """A program that asks for one file gets it, unless gold has gaps. Its name still says "partial"."""
        bare = {name: data for name, data in self.files.items() if name != LEFT_OUT}
        suffix = ""
        if len(bare) == 1:
            ((name, data),) = bare.items()
            suffix = PurePosixPath(name).suffix
            if bare == self.files or (for_program and not self.has_gaps):
                return self.name + suffix, data
        inside = {f"{self.folder or self.name}/{name}": data for name, data in self.files.items()}
        return f"{self.name}{suffix}.zip", formats.pack(inside)


def export_novel(
    novel: Novel, user: User | None, *, layer: str = "", format: str = "pdnc", partial: bool = False
) -> Export:
    """`partial` allows gold with open disputes. Without `layer`: gold, or else the only work that there is."""
    sources = sources_of([novel], user)
    if not sources and not layer:
        summary = "the text alone, since there are no annotations yet"
        return Export(novel.slug, formats.write(novel.as_book(), format), summary, _folder(novel))
    source = choose_one(sources, layer or _obvious(sources))
    book, left_out, has_gaps = _read(source, partial)
    quotations = counted(len((book.annotations or Annotations()).quotations), "quotation")
    return Export(
        _name(novel.slug, source, left_out),
        formats.write(book, format) | _notice(left_out),
        ". ".join([f"{_described(source)}, with {quotations}", *left_out]),
        _folder(novel),
        has_gaps,
    )


def export_project(
    project: Project, user: User | None, *, layer: str = "", format: str = "pdnc", partial: bool = False
) -> Export:
    """Every novel that has the chosen layer, gold by default."""
    novels = project.novels.filter(deleted_at=None)
    sources = choose(sources_of(novels, user), layer or GOLD)
    books: dict[str, Book] = {}
    left_out: list[str] = []
    has_gaps = False
    for source in sources:
        book, disputed, lacks = _read(source, partial)
        has_gaps |= lacks
        books[_free(_folder(source.novel), books)] = book
        left_out += disputed
    having = {source.novel.pk for source in sources}
    absent = [
        f"{novel} is left out, since it has no such layer" for novel in novels if novel.pk not in having
    ]
    return Export(
        _name(slugify(project.name)[:60] or "project", sources[0], left_out),
        formats.write_corpus(books, format) | _notice(left_out + absent),
        ". ".join([f"{_described(sources[0])} of {counted(len(having), 'novel')}", *left_out, *absent]),
        has_gaps=has_gaps or bool(absent),
    )


def _obvious(sources: list[Source]) -> str:
    people = [source for source in sources if source.group.startswith("@")]
    if sources[0].key != GOLD and len(people) > 1:
        raise InputError(
            f"There is no gold yet. Choose a layer: {', '.join(source.label for source in people)}."
        )
    return sources[0].key


def _read(source: Source, partial: bool) -> tuple[Book, list[str], bool]:
    work, novel = source.read(), source.novel
    disputes = counted(work.open_disputes, "open dispute")
    if work.open_disputes and not partial:
        raise InputError(
            f"The gold of {novel} has {disputes}. Settle them, or ask for partial gold without them."
        )
    gaps = [disputes] * bool(work.open_disputes)
    gaps += [counted(work.unfinished, "unfinished quotation")] * bool(work.unfinished)
    left_out = [f"The gold of {novel} is incomplete: it leaves out {' and '.join(gaps)}"] if gaps else []
    book = novel.as_book(work.annotations)
    if len(work.complete) < len(novel.chapters):
        book = replace(book, covered=tuple(work.complete))
        done = f"{len(work.complete):,} of {counted(len(novel.chapters), 'chapter')}"
        state = "settled" if source.key == GOLD else f"finished by {source.label}"
        left_out.append(f"{novel} has {done} {state}. Not complete: {_rest(novel.chapters, work.complete)}")
    return book, left_out, bool(gaps)


def _rest(chapters: Sequence[Chapter], complete: Sequence[int]) -> str:
    runs = (
        [*run]
        for is_complete, run in groupby(range(len(chapters)), set(complete).__contains__)
        if not is_complete
    )
    titles = ([chapters[at].title.rstrip(".") for at in sorted({run[0], run[-1]})] for run in runs)
    return "; ".join(" to ".join(ends) for ends in titles)


def _described(source: Source) -> str:
    kinds = {GOLD: "the gold", DRAFT: "the draft, which no person has checked"}
    return kinds.get(source.key, f"what {source.label} confirmed")


def _notice(lines: list[str]) -> dict[str, bytes]:
    return {LEFT_OUT: "".join(f"{line}.\n" for line in lines).encode()} if lines else {}


def _name(stem: str, source: Source, left_out: list[str]) -> str:
    return f"{stem}-{slugify(source.label)[:40] or source.key}{'-partial' if left_out else ''}"


def _folder(novel: Novel) -> str:
    """As the corpus names them: "PrideAndPrejudice"."""
    words = re.findall(r"[^\W_]+", re.sub("['’]", "", novel.metadata.get("Folder Name") or novel.title))
    return "".join(word[0].upper() + word[1:] for word in words)[:60] or novel.slug


def _free(folder: str, taken: Iterable[str]) -> str:
    used = {name.casefold() for name in taken}
    options = (folder, *(f"{folder}{number}" for number in range(2, len(used) + 2)))
    return next(option for option in options if option.casefold() not in used)
