import logging
import os
import sys
import threading
import time
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.conf import settings
from django.db import Error, close_old_connections, connection

from annotator.management.base import QuothCommand
from annotator.services.jobs import record_pulse, run_job, run_waiting_jobs

logger = logging.getLogger(__name__)


class Command(QuothCommand):
    help = (
        "Run background jobs: as a Celery worker when REDIS_URL is set, otherwise by watching the database."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--concurrency", type=int, default=1, help="jobs at a time, with Celery")
        parser.add_argument("--embedded", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, concurrency: int, embedded: bool, **options: Any) -> None:
        if hasattr(os, "nice"):
            os.nice(10)  # Saving an annotator's edit comes before drafting.
        if embedded:
            threading.Thread(target=_exit_with_server, daemon=True).start()
        if settings.REDIS_URL and not embedded:
            _run_celery(concurrency)
        else:
            _watch_database()


def _exit_with_server() -> None:
    sys.stdin.read()
    os._exit(0)


def _watch_database() -> None:
    pulsed_at = -settings.JOB_LEASE.total_seconds()
    while True:
        try:
            if time.monotonic() - pulsed_at > settings.JOB_LEASE.total_seconds() / 2:
                record_pulse()
                pulsed_at = time.monotonic()
            run_waiting_jobs()
        except Error:
            logger.exception("The database is not answering")
            time.sleep(2)
        close_old_connections()
        time.sleep(0.2)


def _run_celery(concurrency: int) -> None:
    from annotator.broker import app

    app.task(name="quoth.run_job")(run_job)
    app.task(name="quoth.record_pulse")(record_pulse)
    connection.close()  # The pool's processes must not share it.
    app.worker_main(
        ["--quiet", "worker", f"--concurrency={concurrency}", "--without-gossip", "--without-mingle"]
    )
