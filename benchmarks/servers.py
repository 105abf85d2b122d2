"""A private Postgres and a private Redis on loopback, from the programs installed on this machine."""

import os
import shutil
import signal
import subprocess
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import psycopg2
import yaml

from benchmarks.processes import Process, free_port, is_listening

COMPOSE_FILE = Path(__file__).resolve().parent.parent / "docker-compose.yml"


def compose_command(service: str) -> list[str]:
    return list(yaml.safe_load(COMPOSE_FILE.read_bytes())["services"][service]["command"])


def postgres_programs() -> Path | None:
    # Debian keeps the server's programs off the PATH.
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True), shutil.which("initdb")]
    return next((Path(path).resolve().parent for path in found if path), None)


def servers_are_installed() -> bool:
    return bool(postgres_programs() and shutil.which("redis-server"))


class Postgres:
    def __init__(self, folder: Path, *settings: str) -> None:
        programs = postgres_programs()
        if programs is None:
            raise RuntimeError("Postgres is not installed")
        options: dict[str, Any] = {"cwd": folder}
        if os.geteuid() == 0:  # Postgres refuses to run as root.
            options["user"] = "nobody"
            shutil.chown(folder, "nobody")
        data = ["-D", str(folder / "data")]
        create = [
            str(programs / "initdb"),
            *data,
            "-Uquoth",
            "-Atrust",
            "-EUTF8",
            "--locale=C.UTF-8",
            "--no-sync",
        ]
        subprocess.run(create, check=True, capture_output=True, **options)
        self.port = free_port()
        serve = [str(programs / "postgres"), *data, "-h127.0.0.1", f"-p{self.port}", "-k", str(folder)]
        self.process = Process([*serve, *(f"--{s}" for s in settings)], folder / "postgres.log", **options)
        self.process.wait_until(self.answers)

    def url(self, database: str = "postgres") -> str:
        return f"postgres://quoth@127.0.0.1:{self.port}/{database}"

    def answers(self) -> bool:
        try:
            psycopg2.connect(self.url()).close()
        except psycopg2.OperationalError:
            return False
        return True

    def new_database(self) -> str:
        name = f"quoth_{uuid.uuid4().hex}"
        with closing(psycopg2.connect(self.url())) as connection:
            connection.autocommit = True
            connection.cursor().execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def stop(self) -> None:
        """Without a checkpoint, so that the next start recovers as after a crash."""
        self.process.stop(signal.SIGQUIT)

    def start(self) -> None:
        self.process.start()
        self.process.wait_until(self.answers)


class Redis:
    def __init__(self, folder: Path) -> None:
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        command = [*compose_command("redis"), "--bind", "127.0.0.1", "--port", str(self.port)]
        self.process = Process(command, folder / "redis.log", cwd=folder)
        self.process.wait_until(lambda: is_listening(self.port))

    def stop(self) -> None:
        self.process.stop()

    def start(self) -> None:
        self.process.start()
        self.process.wait_until(lambda: is_listening(self.port))


@contextmanager
def postgres(*settings: str) -> Iterator[Postgres]:
    with tempfile.TemporaryDirectory(prefix="quoth-postgres-") as folder:
        server = Postgres(Path(folder), *settings)
        try:
            yield server
        finally:
            server.stop()


@contextmanager
def redis() -> Iterator[Redis]:
    with tempfile.TemporaryDirectory(prefix="quoth-redis-") as folder:
        server = Redis(Path(folder))
        try:
            yield server
        finally:
            server.stop()
