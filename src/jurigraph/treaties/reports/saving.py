"""The file that a comparison is written to."""

import os
from collections.abc import Iterable
from pathlib import Path

from jurigraph.errors import JurigraphError

REDLINE_SUFFIX, REPORT_SUFFIX = ".docx", ".html"


def check_output(path: Path, inputs: Iterable[Path]) -> None:
    """Quick, so that a slip is told before the work."""
    if path.suffix.lower() not in (REDLINE_SUFFIX, REPORT_SUFFIX):
        raise _refusal(path, f"end its name in {REDLINE_SUFFIX} for a redline, or in {REPORT_SUFFIX} for a report")
    if not path.parent.is_dir():
        raise _refusal(path, f"there is no folder {path.parent}. Create it, or choose another")
    if path.is_dir():
        raise _refusal(path, "it is a folder. Name a file")
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise _refusal(path, "it is one of the two treaties. Choose another name")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise _refusal(path, "permission is denied. Choose another place")


def write_output(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise _refusal(path, f"{error.strerror}. Close it if it is open, or choose another place") from error


def _refusal(path: Path, why: str) -> JurigraphError:
    return JurigraphError(f"Cannot write {path}: {why}.")
