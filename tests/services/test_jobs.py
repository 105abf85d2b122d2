from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.models import Job, Layer, Novel
from annotator.scheme import InputError
from annotator.services.drafts import start_draft
from annotator.services.jobs import MAX_ATTEMPTS, enqueue, retry_job, run_job, run_waiting_jobs
from annotator.services.layers import read_layer
from annotator.services.novels import add_novel
from tests import story


def append_to_title(claim):
    with claim.finishing():
        Novel.objects.filter(pk=claim.job.novel_id).update(title=claim.job.novel.title + "!")


def lose_the_claim_and_go_on(claim):
    claim.held.update(claim=None)
    append_to_title(claim)


def break_down(claim):
    raise RuntimeError("out of ink")


def refuse(claim):
    raise InputError("Row 3 has no speaker.")


def now(row):
    row.refresh_from_db()
    return row


def test_a_job_sent_twice_runs_once(novel):
    job = enqueue(novel, append_to_title)
    run_job(job.pk)
    run_job(job.pk)
    assert (now(novel).title, now(job).state) == ("The Key!", "done")


def test_a_worker_that_lost_its_claim_stores_nothing(novel):
    run_job(enqueue(novel, lose_the_claim_and_go_on).pk)
    assert now(novel).title == "The Key"


@pytest.mark.parametrize(("lease", "title"), [(60, "The Key"), (-60, "The Key!")])
def test_a_running_job_is_taken_over_only_when_its_lease_has_lapsed(novel, lease, title):
    job = enqueue(novel, append_to_title)
    Job.objects.update(state="running", attempts=1, lease_until=timezone.now() + timedelta(seconds=lease))
    run_job(job.pk)
    assert now(novel).title == title


def test_a_job_that_kills_every_worker_is_given_up(novel):
    job = enqueue(novel, append_to_title)
    Job.objects.update(state="running", attempts=MAX_ATTEMPTS, lease_until=timezone.now() - timedelta(1))
    run_waiting_jobs()
    assert now(job).state == "failed"
    assert "stopped each time" in job.error


def test_a_failing_job_says_why_and_can_be_retried(novel):
    job = enqueue(novel, break_down)
    run_waiting_jobs()
    assert (now(job).state, job.attempts, job.error) == ("failed", MAX_ATTEMPTS, "RuntimeError('out of ink')")
    retry_job(job)
    assert (job.state, job.attempts, job.error) == ("waiting", 0, "")
    with pytest.raises(InputError, match="Only a failed job"):
        retry_job(job)


def test_a_refusal_is_not_tried_again(novel):
    job = enqueue(novel, refuse)
    run_waiting_jobs()
    assert (now(job).state, job.attempts, job.error) == ("failed", 1, "Row 3 has no speaker.")


def test_only_the_latest_request_for_a_draft_runs(project):
    novel = add_novel(project, story.BOOK)
    jobs = start_draft(novel), start_draft(novel)
    run_waiting_jobs()
    assert [now(job).state for job in jobs] == ["replaced", "done"]
    draft = read_layer(novel.layers.get(kind=Layer.Kind.DRAFT))
    assert [q.parts for q in draft.quotations] == [q.parts for q in story.DRAFT.quotations]
    assert all(q.speaker and not q.confirmed for q in draft.quotations)
