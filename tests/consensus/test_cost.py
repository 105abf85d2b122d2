"""Only what has changed is compared again, and what is slow becomes a job."""

import pytest
from django.urls import reverse

from annotator.agreement import matching
from annotator.agreement.persons import compare_lists
from annotator.scheme import Annotations, Character
from annotator.services.consensus import comparing, following, summaries, tasks
from annotator.services.jobs import run_waiting_jobs
from tests.conftest import change, edit
from tests.consensus.desk import submit


@pytest.fixture
def compared(monkeypatch):
    """The chapters that have been compared since it was last asked."""
    chapters, settlement = [], comparing.NovelLayers.settlement
    monkeypatch.setattr(
        comparing.NovelLayers,
        "settlement",
        lambda self, window: chapters.extend(window) or settlement(self, window),
    )
    return lambda: [chapters.pop(0) for _ in list(chapters)]


def test_an_edit_compares_only_the_chapters_that_it_touches(desk, pair, compared):
    for act, chapters in [
        (lambda: None, [0, 1]),
        (lambda: None, []),
        (lambda: edit(pair[0], "q4", type="Anaphoric"), [1]),
        (lambda: change(pair[0], characters={"wife": {"name": "Ellen"}}), []),
        (lambda: edit(pair[0], "q4", speaker="group"), [1]),
        (lambda: change(pair[0], characters={"group": {"merged_into": "nora"}}), [1]),
    ]:
        act()
        desk.disputes()
        assert compared() == chapters


def test_comparing_in_batches_gives_the_same_gold(desk, pair, compared, monkeypatch):
    monkeypatch.setattr(following, "_BATCH", 1)
    assert (desk.outcomes(), compared()) == (["agreed", "agreed", "open", "agreed", "agreed"], [0, 1])


def test_matching_many_who_share_an_alias_takes_linear_work(monkeypatch):
    def work(count):
        calls, spelling = [], matching.spelling
        with monkeypatch.context() as patch:
            patch.setattr(matching, "spelling", lambda name: calls.append(name) or spelling(name))
            lists = {
                side: Annotations(
                    tuple(Character(f"c{n}", f"{side * (n % 2)} {n}", ("Sir",)) for n in range(count))
                )
                for side in "AB"
            }
            assert len(compare_lists(matching.matched_sides(lists), ())) == 1.5 * count
        return len(calls)

    assert work(400) < 4.1 * work(100)


@pytest.fixture
def long_novel(monkeypatch):
    for module, limit in ((tasks, "_UPDATE_LIMIT"), (tasks, "_WHOLE_LIMIT"), (summaries, "_LIMIT")):
        monkeypatch.setattr(module, limit, 0)


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("", "Settle 1 dispute"),
        ("consensus/", "1 open dispute"),
        ("consensus/disputes/", "Then she has it still"),
        ("consensus/agreement/", "For your methods section"),
        ("consensus/reports/0.html", "Then she has it still"),
    ],
)
def test_a_slow_page_shows_a_job_and_then_its_result(desk, pair, long_novel, path, words):
    submit(*pair)
    waiting = desk.pages.get(f"/novels/{desk.novel.pk}/{path}", follow=True)
    assert b"data-job" in waiting.content
    run_waiting_jobs()
    address = waiting.wsgi_request.get_full_path()
    assert words in desk.pages.get(address).content.decode()


def test_a_slow_round_is_opened_once_by_a_job(desk, pair, long_novel):
    for _ in range(2):
        waiting = desk.pages.post(f"/novels/{desk.novel.pk}/consensus/rounds/", {"number": 1}, follow=True)
        assert b"Opening the round" in waiting.content
    run_waiting_jobs()
    assert [round.disputes for round in desk.novel.rounds.all()] == [1]


def test_a_long_layer_is_accepted_by_a_job(desk, pair, long_novel):
    path, choice = reverse("choose", args=[desk.novel.pk]), {"choice": f"accept {pair[1].pk}"}
    waiting = desk.pages.post(path, choice, follow=True)
    assert b"data-job" in waiting.content
    run_waiting_jobs()
    assert (desk.state("q2"), desk.speaker("q2")) == ("accepted", "Mrs. Hale")
