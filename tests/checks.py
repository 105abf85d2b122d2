"""`./run test`: every check that this machine can run, and the names of those that it cannot."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.chromium import find_chromium
from benchmarks.installation import PROGRAMS
from benchmarks.servers import postgres, servers_are_installed
from tests import bundle
from tests.corpus import PDNC, ROOT, SHARED

# Each suite that needs more than Python: whether it can run, what it lacks, and its pytest marker.
SUITES = {
    "browser": (find_chromium(), "Chromium is not on the PATH", "browser"),
    "Node": (shutil.which("npm"), "Node.js is not installed", None),
    "Postgres and Redis": (servers_are_installed(), "their servers are not installed", "servers"),
    "Compose": (shutil.which("docker-compose") or shutil.which("docker"), "it is not installed", "compose"),
    "corpus": (PDNC.is_dir(), f"there is no reference data in {SHARED}", "corpus"),
}


def run(program, *arguments, **settings):
    environment = os.environ | {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"} | settings
    subprocess.run([program, *arguments], cwd=ROOT, env=environment, check=True)


def pytest(*arguments, without=(), **settings):
    missing = [marker for present, _, marker in SUITES.values() if marker and not present]
    chosen = " and ".join(f"not {marker}" for marker in (*missing, *without))
    run("pytest", "-q", "-m", chosen, *arguments, **settings)


def pytest_on_postgres():
    # Tests that bring their own database, or use none, would only repeat themselves.
    with postgres("fsync=off") as server:
        pytest(
            "-n2",
            "--only-database-tests",
            without=["corpus", "browser"],
            QUOTH_TEST_DATABASE_URL=server.url(),
        )


def check_bundle():
    with tempfile.TemporaryDirectory() as scratch:
        if stale := bundle.stale_files(Path(scratch)):
            print(f"Out of date, so run ./run build and commit: {', '.join(stale)}")
            raise subprocess.CalledProcessError(1, "bundle")


def checks():
    yield "ruff", lambda: (run("ruff", "check"), run("ruff", "format", "--check"))
    yield "mypy", lambda: run("mypy")
    yield "import-linter", lambda: run("lint-imports", "--no-cache")
    yield (
        "migrations",
        lambda: run("quoth", "makemigrations", "--check", DJANGO_SETTINGS_MODULE="tests.settings"),
    )
    if SUITES["Node"][0]:
        yield "npm", bundle.install_packages
        yield "Biome", lambda: bundle.node("npm", "run", "--silent", "lint")
        yield "tsc", lambda: bundle.node("npm", "run", "--silent", "typecheck")
        yield "Vitest", lambda: bundle.node("npm", "run", "--silent", "test")
        yield "the bundle is current", check_bundle
    yield "pytest on SQLite", lambda: pytest("-n2")
    if SUITES["Postgres and Redis"][0]:
        yield "pytest on Postgres", pytest_on_postgres


def main():
    failed = []
    for name, check in [("pytest", lambda: pytest(*sys.argv[1:]))] if sys.argv[1:] else checks():
        print(f"\n== {name}", flush=True)
        started = time.monotonic()
        try:
            check()
        except subprocess.CalledProcessError:
            failed.append(name)
        print(f"== {name}: {'FAILED' if name in failed else 'ok'} in {time.monotonic() - started:.0f} s")
    for name, (present, reason, _) in SUITES.items():
        if not present:
            print(f"Left out the {name} suite: {reason}.")
            if os.environ.get("CI") == "true":
                failed.append(f"the {name} suite, which CI may not leave out")
    if failed:
        sys.exit(f"\nFailed: {'; '.join(failed)}.")
    print("\nEvery check that ran has passed.")


if __name__ == "__main__":
    main()
