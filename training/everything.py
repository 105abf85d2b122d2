"""Trains all the models, each after those that it builds on."""

import json
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import torch

from annotator.scheme import Book, InputError
from annotator.suggest import weights
from annotator.suggest.layout import with_marked_paragraphs
from training.categories import train_categories
from training.outline import train_outline
from training.speakers import train_speakers
from training.tags import train_tags


def train(books: Sequence[Book], out: Path) -> None:
    novels = [
        (with_marked_paragraphs(book.text), book.annotations.answers()) for book in books if book.annotations
    ]
    if sum(len(gold.quotations) for _, gold in novels) < 500:
        raise InputError("Training needs at least 500 annotated quotations.")
    torch.set_num_threads(1)  # The matrices are too small to gain from more.
    # Written aside first, so that a run that is cut short leaves the old weights whole.
    with tempfile.TemporaryDirectory() as scratch:
        for step in (train_outline, train_tags, train_categories, train_speakers):
            step(novels, Path(scratch))
        sources = {weights.fingerprint(book.text): book.title for book in books}
        (Path(scratch) / weights.SOURCES).write_text(json.dumps(sources, indent=1) + "\n")
        shutil.copytree(scratch, out, dirs_exist_ok=True)
    out.chmod(0o755)
