"""A workspace folder: immutable files, and one manifest that names the current ones.

A change writes new files and then replaces the manifest in one step, so a reader never sees half of it
and a killed writer loses nothing.
"""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from polars.exceptions import ComputeError

from jurigraph.errors import JurigraphError

FORMAT = 1
DERIVED_VERSION = 2
"""Raise it when an index or the graph changes its layout or meaning, so that `build` makes them again."""
MANIFEST = "jurigraph.json"
_TABLES, _DERIVED = "jurigraph-tables", "jurigraph-derived"


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:24]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:24]


def new_folder(parent: Path, name: str) -> Path:
    folder = parent / f"{name}-{uuid.uuid4().hex[:12]}"
    folder.mkdir()
    return folder


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    folder = new_folder(parent, "scratch")
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@dataclass(frozen=True)
class Artifact:
    """A folder derived from the tables: an index, a model or the embedded graph."""

    folder: str
    fingerprint: str
    info: dict[str, Any]
    version: int = 1


@dataclass
class Store:
    """The state of a workspace at the moment it was opened."""

    root: Path
    id: str = ""
    tables: dict[str, str] = field(default_factory=dict)
    artifacts: dict[str, Artifact] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)
    """Choices that later builds keep. They are saved with the next artifact."""

    @classmethod
    def open(cls, root: Path) -> Store:
        path = root / MANIFEST
        if not path.exists():
            return cls(root)
        try:
            manifest = json.loads(path.read_bytes())
            if manifest["format"] > FORMAT:
                raise JurigraphError(
                    f"{root} has workspace format {manifest['format']}, and this release reads up to "
                    f"{FORMAT}. Upgrade jurigraph."
                )
            artifacts = {name: Artifact(**entry) for name, entry in manifest["artifacts"].items()}
            return cls(root, manifest["id"], manifest["tables"], artifacts, manifest.get("settings", {}))
        except (ValueError, KeyError, TypeError) as error:
            raise JurigraphError(f"{path} is damaged ({error}). Restore it from a backup.") from error

    @classmethod
    @contextmanager
    def writing(cls, root: Path) -> Iterator[Store]:
        """Open the workspace as its only writer, creating it if need be."""
        try:
            for folder in (_TABLES, _DERIVED):
                (root / folder).mkdir(parents=True, exist_ok=True)
            with FileLock(root / "jurigraph.lock", timeout=0):
                store = cls.open(root)
                if store.id:
                    store._sweep()
                else:
                    store._create()
                yield store
        except Timeout as error:
            raise JurigraphError(f"Another command is writing to {root}. Run this one when it has finished.") from error
        except (OSError, ComputeError) as error:
            if isinstance(error, ComputeError) and "os error" not in str(error):
                raise
            raise JurigraphError(
                f"Could not write to {root}: {error}. Nothing stored was lost; fix that and run this again."
            ) from error

    def table_path(self, name: str) -> Path | None:
        return self.root / _TABLES / self.tables[name] if name in self.tables else None

    def put_tables(self, writers: Mapping[str, Callable[[Path], object]]) -> None:
        """Replace several tables, all or none."""
        with self.scratch() as scratch:
            drafts = {name: scratch / name for name in writers}
            for name, draft in drafts.items():
                writers[name](draft)
                _sync(draft)
            for name, draft in drafts.items():
                self.tables[name] = f"{name}-{file_digest(draft)}.parquet"
                draft.replace(self.root / _TABLES / self.tables[name])
        self._commit()

    def scratch(self) -> AbstractContextManager[Path]:
        """A folder for a writer's passing files. If the writer is killed, the next one deletes it."""
        return scratch_folder(self.root / _DERIVED)

    def folder(self, name: str) -> Path:
        return self.root / _DERIVED / self.artifacts[name].folder

    def usable(self, name: str) -> Artifact | None:
        """The artifact, if its folder is there and has this release's layout."""
        artifact = self.artifacts.get(name)
        return artifact if artifact and artifact.version == DERIVED_VERSION and self.folder(name).exists() else None

    def is_current(self, name: str, inputs: str) -> bool:
        artifact = self.usable(name)
        return artifact is not None and artifact.fingerprint == inputs

    def derive(self, name: str, inputs: str, make: Callable[[Path], dict[str, Any] | None]) -> bool:
        """Have `make` fill a new folder, unless one made from the same inputs exists. True if it ran."""
        if self.is_current(name, inputs):
            return False
        folder = new_folder(self.root / _DERIVED, name)
        try:
            info = make(folder) or {}
            for path in folder.rglob("*"):
                if path.is_file():
                    _sync(path)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        self.artifacts[name] = Artifact(folder.name, inputs, info, DERIVED_VERSION)
        self._commit()
        return True

    def _create(self) -> None:
        if any((self.root / _TABLES).glob("*.parquet")):
            raise JurigraphError(f"{self.root} has tables but no {MANIFEST}. Restore it from a backup.")
        self.id = uuid.uuid4().hex
        self._commit()

    def _commit(self) -> None:
        artifacts = {name: asdict(artifact) for name, artifact in self.artifacts.items()}
        manifest = {
            "format": FORMAT,
            "id": self.id,
            "tables": self.tables,
            "artifacts": artifacts,
            "settings": self.settings,
        }
        draft = self.root / f"{MANIFEST}.draft"
        draft.write_text(json.dumps(manifest, indent=1), encoding="utf-8")
        _sync(draft)
        draft.replace(self.root / MANIFEST)

    def _sweep(self) -> None:
        """Delete what earlier writers replaced. It was left until now for readers that had it open."""
        for path in (self.root / _TABLES).iterdir():
            if path.name not in self.tables.values():
                path.unlink()
        current = {artifact.folder for artifact in self.artifacts.values()}
        for path in (self.root / _DERIVED).iterdir():
            if path.name not in current:
                shutil.rmtree(path, ignore_errors=True)


def _sync(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())
