"""Real processes are killed while someone annotates. The `edits` fixture checks that nothing is lost."""

import signal

import psutil
import pytest
import redis

from benchmarks.installation import installation
from benchmarks.people import Person
from benchmarks.processes import is_listening, wait_for


@pytest.fixture
def production(department):
    if not department.quoth.redis:
        pytest.skip("the embedded mode has no servers")
    return department.quoth


def children(process):
    return psutil.Process(process.popen.pid).children(recursive=True)


def have_ended(processes):
    def has_ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(has_ended, processes))


def assert_finishes_once(department, job):
    department.lead.job_in("done", job)
    wait_for(lambda: f"Finished job {job} " in department.quoth.output, "the job's line in the log")
    assert department.quoth.output.count(f"Finished job {job} ") == 1


def test_killing_the_web_process_loses_no_edit(department, edits):
    web = department.quoth.processes["web"]
    for _ in range(2):
        offspring = children(web)
        web.stop(signal.SIGKILL)
        wait_for(lambda: have_ended(offspring), "the server's children to end")  # noqa: B023
        web.start()
        edits.wait_for_more(5)
    assert edits.errors > 0


def test_a_job_survives_its_worker_being_killed(department, edits):
    quoth = department.quoth
    wait_for(lambda: department.lead.request("GET", "/health/").ok, "a worker")
    job = department.draft()
    department.lead.job_in("running", job)
    if quoth.redis:
        workers = [quoth.processes["worker-0"], quoth.processes["worker-1"]]
        for worker in workers:
            worker.stop(signal.SIGKILL)
        for worker in workers:
            worker.start()
    else:
        (worker,) = children(quoth.processes["web"])
        worker.kill()
    assert_finishes_once(department, job)
    assert department.lead.api("GET", f"jobs/{job}/")["attempts"] > 1


def test_annotating_goes_on_while_redis_is_down(department, production, edits):
    production.redis.stop()
    job = department.draft()
    edits.wait_for_more(10)
    assert (edits.errors, department.lead.api("GET", f"jobs/{job}/")["state"]) == (0, "waiting")
    production.redis.start()
    assert_finishes_once(department, job)


def test_a_job_survives_redis_being_flushed(department, production):
    workers = [production.processes["worker-0"], production.processes["worker-1"]]
    for worker in workers:
        worker.stop()
    job = department.draft()
    with redis.from_url(production.redis.url) as broker:
        assert broker.llen("celery") > 0
        broker.flushall()
    for worker in workers:
        worker.start()
    assert_finishes_once(department, job)


def test_work_and_jobs_survive_a_postgres_crash(department, production, edits):
    job = department.draft()
    department.lead.job_in("running", job)
    production.postgres.stop()
    health = Person(production.url).request("GET", "/health/")
    wait_for(lambda: edits.errors, "an edit to be refused")
    production.postgres.start()
    assert health.status_code == 503
    assert health.json() == {"database": False, "worker": False}
    assert_finishes_once(department, job)


def test_the_lead_sees_why_a_job_fails_and_can_retry_it(department):
    department.sql("UPDATE annotator_novel SET method = 'divination'")
    job = department.draft()
    department.lead.job_in("failed", job)
    page = department.lead.request("GET", f"/novels/{department.novel}/").text
    assert "divination" in page.partition("Drafting failed:")[2].partition("Try again")[0]
    department.sql("UPDATE annotator_novel SET method = 'default'")
    department.lead.request("POST", f"/jobs/{job}/retry/").raise_for_status()
    assert_finishes_once(department, job)


def test_ctrl_c_leaves_no_process():
    with installation() as quoth:
        quoth.start()
        wait_for(lambda: Person(quoth.url).request("GET", "/health/").ok, "the worker")
        server = quoth.processes["web"]
        offspring = children(server)
        server.stop(signal.SIGINT)
        assert offspring
        assert have_ended(offspring)
        assert (server.popen.returncode, is_listening(quoth.port)) == (0, False)
        assert "Traceback" not in quoth.output
