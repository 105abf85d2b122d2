import logging
import time
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.db import Error, close_old_connections

from annotator.broker import send
from annotator.management.base import QuothCommand
from annotator.models import Job
from annotator.services.jobs import send_to_celery

logger = logging.getLogger(__name__)


class Command(QuothCommand):
    help = "Keep sending Celery the jobs that no worker has: those that Redis lost, or whose worker died."

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("The sweep is for Celery, and REDIS_URL is not set.")
        while True:
            send("quoth.record_pulse")
            try:
                for job in Job.objects.claimable():
                    send_to_celery(job.pk)
            except Error:
                logger.exception("The database is not answering")
            close_old_connections()
            time.sleep(settings.JOB_LEASE.total_seconds() / 3)
