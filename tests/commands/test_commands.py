import ast
import io
import json
import subprocess
import sys

import pandas as pd
import pytest
from django.core.management import CommandError, call_command
from msgspec.structs import replace

from annotator import formats
from annotator.models import Novel
from annotator.sample import STORY, sample_layers
from annotator.scheme import Book
from annotator.suggest import METHODS
from tests import story
from tests.corpus import DATA, PDNC, SCORER


@pytest.fixture(autouse=True)
def prepared(monkeypatch):
    monkeypatch.setattr("annotator.management.base.prepare_database", lambda: None)


def quoth(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=output)
    return output.getvalue()


def scores(gold, predicted):
    return json.loads(subprocess.check_output([sys.executable, SCORER, gold, predicted]))


@pytest.fixture
def corpus(tmp_path):
    text = STORY.read_text(encoding="utf-8")
    formats.save(formats.write(Book(text, annotations=sample_layers(text)[0])), tmp_path / "corpus" / "Bell")
    return tmp_path / "corpus"


def test_export_import_export_gives_the_same_files(db, corpus, tmp_path):
    quoth("import_novel", corpus / "Bell", "--slug", "bell")
    quoth("export_novel", "bell", "--out", tmp_path / "out")
    assert {p.name: p.read_bytes() for p in (tmp_path / "out").iterdir()} == {
        p.name: p.read_bytes() for p in (corpus / "Bell").iterdir()
    }


def test_a_bad_folder_leaves_nothing_half_imported(db, corpus):
    (corpus / "Bell" / "novel_text.txt").write_text("Too short.")
    with pytest.raises(CommandError, match=r"quotation_info\.csv, row 2: the offset"):
        quoth("import_novel", corpus / "Bell", "--slug", "bell")
    assert not Novel.objects.exists()


@pytest.mark.corpus
@pytest.mark.parametrize("name", sorted(folder.name for folder in PDNC.glob("*")))
def test_a_corpus_novel_comes_out_as_it_went_in(db, tmp_path, name):
    quoth("import_novel", PDNC / name, "--slug", "novel")
    quoth("export_novel", "novel", "--out", tmp_path)
    assert {
        k: v for k, v in scores(PDNC / name, tmp_path).items() if v < 0.999 and "character" not in k
    } == {}
    table = pd.read_csv(tmp_path / "quotation_info.csv")
    assert all(isinstance(ast.literal_eval(cell), list) for cell in table.mentionEntitiesList)


@pytest.mark.corpus
def test_the_original_tools_two_folders_get_the_right_verdicts():
    found = json.loads(quoth("compare", *sorted((DATA / "pdnc-tool").iterdir()), "--json"))
    places = {
        395: "referring_expression",
        605: "mentions",
        662: "type",
        829: "addressees",
        1228: "speaker",
        1249: "span",
        1445: "mentions",
    }
    assert [one["attributes"] for one in found["disagreements"]] == [
        [attribute] for attribute in places.values()
    ]
    assert all(
        one["start"] <= at < one["end"] for one, at in zip(found["disagreements"], places, strict=True)
    )
    assert [person["differences"][0] for person in found["characters"]] == ["name", "missing"]


def test_compare_prints_differences_and_refuses_different_texts(tmp_path, corpus):
    for name, answers in (("a", story.ANSWERS), ("b", story.OTHER_ANSWERS)):
        formats.save(formats.write(replace(story.BOOK, annotations=answers)), tmp_path / name)
    assert "speaker, b: Mrs. Hale" in quoth("compare", tmp_path / "a", tmp_path / "b")
    with pytest.raises(CommandError, match="first differ at offset"):
        quoth("compare", tmp_path / "a", corpus / "Bell")


def test_suggest_keeps_the_given_spans_and_characters(corpus, tmp_path):
    given = corpus / "Bell"
    table = pd.read_csv(given / "quotation_info.csv", dtype=str)
    table.loc[0, "quoteByteSpans"] = "[[7, 12]]"
    table.assign(**dict.fromkeys(table.columns.drop("quoteByteSpans"), "")).to_csv(
        tmp_path / "spans.csv", index=False
    )
    options = ("--characters", given / "character_info.csv", "--quotations", tmp_path / "spans.csv")
    quoth("suggest", given / "novel_text.txt", "--out", tmp_path / "out", *options)
    suggested = pd.read_csv(tmp_path / "out" / "quotation_info.csv")
    assert list(suggested.quoteByteSpans) == list(table.quoteByteSpans)
    assert (suggested.speaker == table.speaker).mean() > 0.7


@pytest.mark.parametrize("method", METHODS)
def test_every_method_is_scored_and_says_why(corpus, method):
    found = json.loads(quoth("evaluate", corpus, "--method", method, "--json"))
    assert sum(group["n"] for group in found["by_reason"].values()) == 22
    assert found["speaker"] > 0.15
    assert "Speaker accuracy" in quoth("evaluate", corpus, "--method", method, "--errors")


def test_a_replay_counts_actions_and_writes_what_was_suggested(corpus, tmp_path):
    found = json.loads(quoth("evaluate", corpus, "--replay", "--json", "--out", tmp_path / "out"))
    assert 1 <= found["actions_per_quotation_without_mentions"] < found["actions_per_quotation"] < 4
    again = json.loads(quoth("evaluate", corpus, "--predicted", tmp_path / "out", "--json"))
    assert again["speaker"] == found["speaker"]


@pytest.mark.corpus
def test_evaluate_agrees_with_the_independent_scorer_and_owns_up_to_training(tmp_path):
    output = quoth("evaluate", PDNC / "DaisyMiller", "--raw", "--json", "--out", tmp_path)
    warning, figures = output.splitlines()
    assert "trained on DaisyMiller" in warning
    independent = scores(PDNC / "DaisyMiller", tmp_path / "DaisyMiller")
    assert {name: json.loads(figures)[name] for name in independent} == pytest.approx(independent, abs=0.002)


def test_stats_prints_the_counts(corpus):
    assert json.loads(quoth("stats", corpus, "--json"))["Bell"]["quotations"] == 22
    assert "Total" in quoth("stats", corpus)
