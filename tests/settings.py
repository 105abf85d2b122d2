"""The product's settings in a scratch data folder, so that tests never touch a real installation."""

import atexit
import os
import shutil
import tempfile

scratch = os.environ["QUOTH_DATA_DIR"] = tempfile.mkdtemp(prefix="quoth-tests-")
atexit.register(shutil.rmtree, scratch, ignore_errors=True)
os.environ["DATABASE_URL"] = os.environ.get("QUOTH_TEST_DATABASE_URL", "")
for name in ("REDIS_URL", "QUOTH_URL"):
    os.environ.pop(name, None)
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"  # Playwright keeps an event loop in the test's thread.

from annotator.settings import *  # noqa: E402, F403
from annotator.settings import DATA_DIR, DATABASES  # noqa: E402

DATABASES["default"]["CONN_MAX_AGE"] = 0
if not os.environ["DATABASE_URL"]:
    # A file, not memory: the live server's threads need connections of their own.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
