"""What every page shares: the workspace, remembered query results, links and uploads."""

import re
import tempfile
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from urllib.parse import urlencode

import polars as pl
from flask import current_app
from werkzeug.datastructures import FileStorage

import jurigraph

MAX_UPLOAD_BYTES = 20 << 20
_MOST_REMEMBERED = 200


class Site:
    def __init__(self, workspace: jurigraph.Workspace) -> None:
        self.workspace = workspace
        self._answers: dict[tuple[object, ...], Future[pl.DataFrame]] = {}
        self._lock = Lock()

    def contents_or_none(self) -> jurigraph.Contents | None:
        try:
            return self.workspace.contents()
        except jurigraph.JurigraphError:
            return None

    def named(self, query: str, **parameters: object) -> pl.DataFrame:
        """A named query's rows. Each is run once for all users, until the workspace is built again."""
        given = {name: value for name, value in sorted(parameters.items()) if value}
        key = (self.workspace.contents().version, query, *given.items())
        with self._lock:
            is_first = key not in self._answers
            answer = self._answers.setdefault(key, Future())
            if len(self._answers) > _MOST_REMEMBERED:
                del self._answers[next(iter(self._answers))]
        if is_first:
            try:
                answer.set_result(self.workspace.query(query, given))
            except Exception as error:
                self._answers.pop(key, None)
                answer.set_exception(error)
        return answer.result()


def site() -> Site:
    found: Site = current_app.extensions["jurigraph"]
    return found


def link(path: str, /, **parameters: object) -> str:
    query = urlencode({name: value for name, value in parameters.items() if value})
    return f"{path}?{query}" if query else path


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder for one request's uploads. Errors name the user's files, not the folder."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            yield Path(folder)
        except jurigraph.JurigraphError as error:
            raise jurigraph.JurigraphError(re.sub(rf"{re.escape(folder)}[/\\]\w+[/\\]", "", str(error))) from error


def saved(upload: FileStorage, folder: Path) -> Path:
    path = Path(
        tempfile.mkdtemp(dir=folder), re.sub(r"[^\w .()-]", "_", upload.filename or "")[-100:].lstrip(".") or "upload"
    )
    upload.save(path)
    return path
