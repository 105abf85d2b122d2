from django.db import Error

from annotator.services.jobs import worker_is_alive


def check_health() -> dict[str, bool]:
    """With Celery, a worker's pulse travels through the sweep and Redis, so it vouches for them too."""
    try:
        return {"database": True, "worker": worker_is_alive()}
    except Error:
        return {"database": False, "worker": False}
