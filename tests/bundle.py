"""`./run build`: the API's TypeScript types and the front-end bundle, which are both committed."""

import subprocess
import sys
from pathlib import Path

from tests.corpus import ROOT

FRONTEND = ROOT / "frontend"
TYPES = FRONTEND / "src" / "api" / "schema.d.ts"
BUNDLE = FRONTEND / "static" / "bundle"


def node(*command):
    subprocess.run(command, cwd=FRONTEND, check=True)


def install_packages():
    installed = FRONTEND / "node_modules" / ".package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < (FRONTEND / "package-lock.json").stat().st_mtime:
        node("npm", "ci", "--no-audit", "--no-fund")


def build(types: Path, bundle: Path):
    schema = ["spectacular", "--settings=tests.settings", "--fail-on-warn", "--format=openapi-json"]
    subprocess.run(
        [sys.executable, "manage.py", *schema, "--file=frontend/openapi.json"], cwd=ROOT, check=True
    )
    node("npx", "openapi-typescript", "openapi.json", "--output", types)
    node("npx", "vite", "build", "--logLevel=warn", "--emptyOutDir", "--outDir", bundle)


def stale_files(scratch: Path):
    """The committed files that a fresh build would change, add or remove."""

    def contents(types, bundle):
        files = {str(path.relative_to(bundle)): path for path in bundle.rglob("*") if path.is_file()}
        return {(name, path.read_bytes()) for name, path in (files | {types.name: types}).items()}

    fresh = scratch / TYPES.name, scratch / "bundle"
    build(*fresh)
    return sorted({name for name, _ in contents(*fresh) ^ contents(TYPES, BUNDLE)})


if __name__ == "__main__":
    install_packages()
    build(TYPES, BUNDLE)
