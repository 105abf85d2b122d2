"""Processes on loopback that tests and benchmarks start, kill and start again."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

Found = TypeVar("Found")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_for(find: Callable[[], Found | None], what: str, seconds: float = 90) -> Found:
    deadline = time.monotonic() + seconds
    while not (found := find()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}")
        time.sleep(0.05)
    return found


class Process:
    """A command in a process group of its own, with its output in a file."""

    def __init__(self, command: Sequence[str], log: Path, **options: Any) -> None:
        self.command, self.log, self.options = command, log, options
        self.start()

    def start(self) -> None:
        with self.log.open("ab") as output:
            self.popen = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                process_group=0,  # Not a new session: Linux would then ignore the worker's low priority.
                **self.options,
            )

    @property
    def output(self) -> str:
        return self.log.read_text(errors="replace")

    def wait_until(self, ready: Callable[[], object]) -> None:
        wait_for(lambda: ready() or self.popen.poll() is not None, f"{self.command} to start")
        if self.popen.poll() is not None:
            raise RuntimeError(f"{self.command} ended:\n{self.output}")

    def stop(self, how: signal.Signals = signal.SIGKILL) -> None:
        if self.popen.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(self.popen.pid, how)
        self.popen.wait(timeout=60)
