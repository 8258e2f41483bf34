"""From paths to text: finding files, size limits, decoding and cleaning."""

import re
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jurigraph.errors import InputError
from jurigraph.store import MANIFEST

MAX_DOCUMENT_BYTES = 64 << 20
MAX_TABLE_BYTES = 2 << 30
MAX_UNPACKED_BYTES = 512 << 20
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")


def walk(folder: Path) -> Iterator[Path]:
    """The files below a folder, without hidden files, Office's lock files and workspaces."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$", "__MACOSX")):
            continue
        if not path.is_dir():
            yield path
        elif not path.is_symlink() and not (path / MANIFEST).exists():
            yield from walk(path)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Put the file's name in front of whatever goes wrong with it."""
    try:
        yield
    except InputError as error:
        error.args = (f"{path}: {error}",)
        raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}. Check the path and its permissions.") from error


def check_size(path: Path, limit: int) -> None:
    size = path.stat().st_size
    if size == 0:
        raise InputError("the file is empty. Save or download it again.")
    if size > limit:
        raise InputError(f"at {size >> 20} MB it is over the limit of {limit >> 20} MB. Split it.")


def check_archive(path: Path) -> None:
    """Office files are zip archives, which can swell a thousandfold."""
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
    except zipfile.BadZipFile as error:
        raise InputError(
            "it is cut short, protected by a password, or not an Office file. Save it again without a password."
        ) from error
    if unpacked > MAX_UNPACKED_BYTES:
        raise InputError(
            f"it unpacks to {unpacked >> 20} MB, over the limit of {MAX_UNPACKED_BYTES >> 20} MB. Split it."
        )


def decode(data: bytes) -> str:
    from bs4 import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise InputError("it is not readable text. Save it as UTF-8.")
    return text


def clean(text: str) -> str:
    """One spelling for line ends, accents and ligatures, and no invisible characters inside words."""
    text = _INVISIBLE.sub("", unicodedata.normalize("NFC", text))
    for typographic, plain in (("\r\n", "\n"), ("\r", "\n"), ("ﬁ", "fi"), ("ﬂ", "fl"), ("ﬀ", "ff")):
        text = text.replace(typographic, plain)
    return text
