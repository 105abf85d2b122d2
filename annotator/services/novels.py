import hashlib
from itertools import count

from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.text import slugify

from annotator.models import Novel, Project, Text
from annotator.scheme import Book, Chapter, InputError, Span


@transaction.atomic
def add_novel(project: Project, book: Book, *, slug: str = "") -> Novel:
    """Store a book's text and chapters. Its annotations and its draft are the caller's to add."""
    checksum = hashlib.sha256(book.text.encode()).hexdigest()
    Text.objects.bulk_create([Text(checksum, book.text)], ignore_conflicts=True)
    title = book.title[:300] or "Untitled"
    novel = Novel(
        project=project,
        title=title,
        author=book.author[:300],
        language=book.language[:35],
        metadata=book.metadata,
        stored_text_id=checksum,
        length=len(book.text),
    )
    novel.chapters = book.chapters or [Chapter(title, Span(0, len(book.text)))]
    if slug:
        if not _save_as(novel, slug):
            raise InputError(f"A novel with the slug {slug!r} exists already. Choose another slug.")
        return novel
    stem = slugify(title)[:80].strip("-") or "novel"
    taken = set(Novel.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    for number in count(1):
        candidate = stem if number == 1 else f"{stem}-{number}"
        if candidate not in taken and _save_as(novel, candidate):
            break
    return novel


def _save_as(novel: Novel, slug: str) -> bool:
    novel.slug = slug
    try:
        with transaction.atomic():
            novel.save()
    except IntegrityError:
        if not Novel.objects.filter(slug=slug).exists():
            raise
        return False
    return True


def delete_novel(novel: Novel) -> None:
    """Hide a novel from everyone. Nothing is erased, so a lead can restore it."""
    novel.deleted_at = timezone.now()
    novel.save(update_fields=["deleted_at"])


def restore_novel(novel: Novel) -> None:
    novel.deleted_at = None
    novel.save(update_fields=["deleted_at"])
