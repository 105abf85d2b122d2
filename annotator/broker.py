"""The Celery application, and sending to it."""

import logging

from celery import Celery
from django.conf import settings
from kombu.exceptions import OperationalError

logger = logging.getLogger(__name__)

app = Celery("quoth", broker=settings.REDIS_URL)
app.conf.update(
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
    worker_enable_remote_control=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)


def send(task: str, *arguments: object) -> None:
    """Try once, briefly. No request waits for Redis: the sweep sends again whatever was missed."""
    options = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 1}
    try:
        with app.connection_for_write(transport_options=options) as connection:
            expiry = settings.JOB_LEASE.total_seconds()
            app.send_task(task, arguments, connection=connection, retry=False, expires=expiry)
    except OperationalError as error:
        logger.warning("Redis did not take %s (%s). The sweep will send it again.", task, error)
