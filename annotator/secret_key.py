import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def kept_secret_key(folder: Path) -> str:
    """The installation's key, made on first use and readable by its owner alone."""
    path = folder / "secret-key"
    if not path.exists():
        # A link appears whole or not at all, so processes that start together share one key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as fresh, suppress(FileExistsError):
            fresh.write(secrets.token_urlsafe(50))
            fresh.flush()
            path.hardlink_to(fresh.name)
    return path.read_text().strip()
