"""Files as people hand them over: alone, in folders or in zips."""

import io
import math
import os
import posixpath
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath, PureWindowsPath

from charset_normalizer import from_bytes

from annotator.formats import limits
from annotator.scheme import InputError

# Left open, the choice often falls on a Central European or Asian code page for English with a few accents.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp1251"]
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


@dataclass(frozen=True, eq=False)
class File:
    name: str  # With "/" between folders. Messages name the file by it.
    data: bytes
    origin: Path | None = None  # Where a file that was named alone lies, with any that belong to it.

    @cached_property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def is_loose(self) -> bool:
        """It was handed over by itself, not found in a folder or zip."""
        return "/" not in self.name

    def is_called(self, *endings: str) -> bool:
        return self.name.lower().endswith(endings)

    def text(self) -> str:
        """The decoded content without a byte order mark. Line ends stay as they are."""
        # Bytes that are valid UTF-8 are UTF-8, however odd the library finds its emoji or symbols.
        matches = from_bytes(self.data, cp_isolation=_ENCODINGS, threshold=math.inf)
        match = min(matches, key=lambda each: "utf_8" not in each.could_be_from_charset, default=None)
        text = "\0" if match is None else str(match)
        if "\0" in text:
            raise InputError(
                f"{self.name}: this is a binary file, or text in an unknown encoding. Save it as UTF-8 text."
            )
        if not text.strip():
            raise InputError(f"{self.name}: the file is empty.")
        return text


class Pile:
    """The files of one import. Readers take what they use, so that the rest can be tried or reported."""

    def __init__(self, files: Iterable[File]) -> None:
        self.files = list(files)
        self._taken: set[File] = set()
        self._by_name: dict[str, File] = {}
        self._repeated: set[str] = set()
        for file in self.files:
            if self._by_name.setdefault(key := str(file.path).lower(), file) is not file:
                self._repeated.add(key)

    def take(self, file: File) -> File:
        self._taken.add(file)
        return file

    def left(self) -> Iterator[File]:
        return (file for file in self.files if file not in self._taken)

    def beside(self, file: File, *names: str) -> File | None:
        """Take the first of `names` that lies in the same folder as `file`."""
        found = (self.find(file, name) for name in names)
        return next((self.take(other) for other in found if other), None)

    def find(self, file: File, name: str) -> File | None:
        key = posixpath.normpath(file.path.parent / name).lower()
        if key in self._repeated:
            raise InputError(f"{name}: two files have this name. Keep each novel in a folder of its own.")
        if key not in self._by_name and file.origin and (file.origin.parent / name).is_file():
            return load(file.origin.parent / name)[0]
        return self._by_name.get(key)

    def require(self, file: File, *names: str) -> File:
        if other := self.beside(file, *names):
            return other
        raise InputError(f"{file.name}: {names[0]} is missing. It must come with this file.")


class _Allowance:
    """Counts files against the limits before their bytes are read."""

    def __init__(self) -> None:
        self.files = self.size = 0

    def admit(self, name: str, size: int) -> None:
        self.files += 1
        self.size += size
        if size > limits.FILE_BYTES:
            raise InputError(f"{name}: the file is over {limits.FILE_BYTES // limits.MB} MB.")
        if self.size > limits.TOTAL_BYTES:
            raise InputError(f"{name}: the files come to over {limits.TOTAL_BYTES // limits.MB} MB.")
        if self.files > limits.FILES:
            raise InputError(f"{name}: there are over {limits.FILES:,} files.")


def gather(uploads: Iterable[tuple[str, int, Callable[[], bytes]]]) -> list[File]:
    """Files from their names, their sizes and a way to read each, which is used only within the limits."""
    allowance = _Allowance()
    wanted = [upload for upload in uploads if not any(map(_is_clutter, upload[0].split("/")))]
    for name, size, _ in wanted:
        allowance.admit(name, size)
    return [File(_printable(name), read()) for name, _, read in wanted]


def load(path: Path) -> list[File]:
    """The file at `path`, or every file under it."""
    try:
        if not path.is_dir():
            _Allowance().admit(path.name, path.stat().st_size)
            with path.open("rb") as stream:  # A pipe has no size to check.
                return [File(_printable(path.name), stream.read(limits.FILE_BYTES + 1), path)]
        folder, allowance, found = path.resolve(), _Allowance(), []
        for parent, folders, names in os.walk(folder):
            folders[:] = sorted(name for name in folders if not _is_clutter(name))
            for each in (Path(parent, name) for name in sorted(names) if not _is_clutter(name)):
                if each.is_file():
                    name = _printable(each.relative_to(folder.parent).as_posix())
                    allowance.admit(name, each.stat().st_size)
                    found.append((name, each))
        if not found:
            raise InputError(f"{path}: the folder is empty.")
        return [File(name, each.read_bytes()) for name, each in found]
    except OSError as error:
        raise InputError(f"{error.filename or path}: {error.strerror}.") from error


def unpack(files: Iterable[File]) -> list[File]:
    """The same files, with each zip replaced by what it holds. Nothing is written to disk."""
    allowance = _Allowance()
    unpacked = []
    for file in files:
        if file.suffix != ".zip":
            allowance.admit(file.name, len(file.data))
            unpacked.append(file)
            continue
        for name, data in unzip(file, allowance).items():
            if not any(map(_is_clutter, name.split("/"))):
                unpacked.append(File(_printable(f"{file.name}/{name}"), data))
    return unpacked


def unzip(file: File, allowance: _Allowance | None = None) -> dict[str, bytes]:
    with open_zip(file, allowance) as archive:
        unpacked = {}
        for entry in archive.infolist():
            if not entry.is_dir():
                with archive.open(entry) as stream:  # Never more than the entry declares.
                    unpacked[entry.filename.replace("\\", "/")] = stream.read(entry.file_size)
        return unpacked


@contextmanager
def open_zip(file: File, allowance: _Allowance | None = None) -> Iterator[zipfile.ZipFile]:
    """A zip, EPUB, DOCX or XLSX file whose entries are within the limits."""
    allowance = allowance or _Allowance()
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            for entry in archive.infolist():
                inner = PureWindowsPath(entry.filename)
                if inner.anchor or ".." in inner.parts:
                    raise InputError(f"{file.name}: {entry.filename} would unpack outside its folder.")
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise InputError(f"{file.name}: zip it again with standard (deflate) compression.")
                allowance.admit(f"{file.name} unpacks too large. {entry.filename}", entry.file_size)
            yield archive
    except InputError:
        raise
    except _ZIP_ERRORS as error:
        raise InputError(
            f"{file.name}: the file is damaged, has a password, or is not a {file.suffix} file."
        ) from error


def pack(files: dict[str, bytes]) -> bytes:
    """A zip whose bytes depend on nothing but the files."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return buffer.getvalue()


def save(files: dict[str, bytes], folder: Path) -> None:
    try:
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
    except OSError as error:
        raise InputError(f"{error.filename or folder}: {error.strerror}.") from error


def _is_clutter(name: str) -> bool:
    """What operating systems and office programs leave in folders."""
    return name.startswith((".", "~$")) or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def _printable(name: str) -> str:
    return "".join(c if c.isprintable() else " " for c in name).lstrip("/") or "file"
