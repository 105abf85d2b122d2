"""A real Quoth in a scratch folder, on loopback: embedded, or with the commands of docker-compose.yml."""

import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import django

from benchmarks.processes import Process, free_port, is_listening, wait_for
from benchmarks.servers import Postgres, Redis, compose_command, postgres, redis

if TYPE_CHECKING:
    from annotator.models import User

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = Path(sys.executable).parent
# The reference data is not part of the project. docs/contributing.md says what belongs there.
SHARED = Path(os.environ.get("QUOTH_SHARED", ROOT.parent / "shared"))


class Installation:
    def __init__(
        self,
        folder: Path,
        postgres: Postgres | None = None,
        redis: Redis | None = None,
        programs: Path = PROGRAMS,
        **settings: str,
    ) -> None:
        self.folder, self.postgres, self.redis, self.programs = folder, postgres, redis, programs
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.settings = {
            "DJANGO_SETTINGS_MODULE": "annotator.settings",
            "DJANGO_ALLOW_ASYNC_UNSAFE": "",  # Only a process that drives Playwright needs it.
            "QUOTH_DATA_DIR": str(folder / "data"),
            "QUOTH_URL": self.url,
            "DATABASE_URL": postgres.new_database() if postgres else "",
            "REDIS_URL": redis.url if redis else "",
            "WEB_CONCURRENCY": "2",
            "GUNICORN_CMD_ARGS": f"--bind 127.0.0.1:{self.port}",
        } | settings
        self.processes: dict[str, Process] = {}

    def quoth(self, *arguments: str | Path, check: bool = True) -> subprocess.CompletedProcess[str]:
        command = [self.programs / "quoth", *arguments]
        environment = os.environ | self.settings
        result = subprocess.run(command, env=environment, cwd=self.folder, capture_output=True, text=True)
        if check and result.returncode:
            raise RuntimeError(f"{command} failed:\n{result.stderr}")
        return result

    def launch(self, name: str, command: list[str]) -> Process:
        program = str(self.programs / command[0])
        log, environment = self.folder / f"{name}.log", os.environ | self.settings
        self.processes[name] = Process([program, *command[1:]], log, env=environment, cwd=self.folder)
        return self.processes[name]

    def start(self, workers: int = 1) -> None:
        if self.redis:
            setup = self.launch("setup", compose_command("setup"))
            if setup.popen.wait():
                raise RuntimeError(setup.output)
            for number in range(workers):
                self.launch(f"worker-{number}", compose_command("worker"))
            self.launch("sweep", compose_command("sweep"))
        serve = compose_command("web") if self.redis else ["quoth", "serve", "--port", str(self.port)]
        self.launch("web", serve).wait_until(lambda: is_listening(self.port))

    def stop(self) -> None:
        for process in self.processes.values():
            process.stop(signal.SIGKILL if self.redis else signal.SIGTERM)

    @property
    def output(self) -> str:
        return "\n".join(process.output for process in self.processes.values())

    def first_lead_link(self) -> str:
        return wait_for(lambda: re.search(r"http\S+/join/\S+", self.output), "the first lead's link").group()

    def attach(self) -> None:
        """Point this process's Django at the installation, to fill it through the services.

        Import models and services only after this.
        """
        os.environ.update(self.settings, DJANGO_ALLOW_ASYNC_UNSAFE="true")
        django.setup()
        from annotator.services.schema import prepare_database

        prepare_database()

    def session_of(self, user: "User") -> str:
        """The value of a `sessionid` cookie that signs `user` in. Needs `attach`."""
        from django.test import Client

        client = Client()
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        return client.cookies["sessionid"].value


@contextmanager
def installation(
    *, production: bool = False, programs: Path = PROGRAMS, **settings: str
) -> Iterator[Installation]:
    """An empty installation, not yet started. Everything that it starts is stopped afterwards."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="quoth-")))
        database = stack.enter_context(postgres()) if production else None
        broker = stack.enter_context(redis()) if production else None
        quoth = Installation(folder, database, broker, programs, **settings)
        stack.callback(quoth.stop)
        yield quoth
