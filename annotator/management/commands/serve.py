import signal
import subprocess
import sys
import threading
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.utils.module_loading import import_string
from waitress.server import create_server

from annotator.management.base import QuothCommand
from annotator.services.invitations import first_lead_notice


class Command(QuothCommand):
    help = "Serve Quoth, with a background worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on; see QUOTH_URL")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        if not 0 < port < 65536:
            raise CommandError(f"{port} is not a port. Choose one from 1 to 65535.")
        if host not in ("127.0.0.1", "localhost") and not settings.PUBLIC_URL:
            raise CommandError(
                f"Set QUOTH_URL to the address that people will type, such as http://my-computer:{port}"
            )
        application = import_string(settings.WSGI_APPLICATION)
        try:
            server = create_server(
                application,
                host=host,
                port=port,
                threads=8,
                connection_limit=500,
                max_request_body_size=260_000_000,  # Just over the limit on uploads, which explains itself.
                clear_untrusted_proxy_headers=not settings.BEHIND_PROXY,
            )
        except (OSError, ValueError) as error:
            raise CommandError(f"Cannot listen on {host}:{port} ({error}). Try another --port.") from error
        address = settings.PUBLIC_URL or f"http://{host}:{port}"
        self.stdout.write(
            f"Quoth is at {address}/ and keeps its data in {settings.DATA_DIR}. Ctrl-C stops it."
        )
        self.stdout.write(first_lead_notice(address))
        self.stdout.flush()
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.default_int_handler)
        with _supervised_worker():
            server.run()


@contextmanager
def _supervised_worker() -> Iterator[None]:
    """Keep a worker running. It ends when its input closes, so it cannot outlive even a killed server."""
    command = [sys.executable, "-P", "-m", "annotator", "worker", "--embedded"]
    stopping = threading.Event()

    def supervise() -> None:
        while not stopping.is_set():
            with subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0) as worker:
                while worker.poll() is None and not stopping.wait(0.5):
                    pass
                worker.kill()
            stopping.wait(1)

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()
