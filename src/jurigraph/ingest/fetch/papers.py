"""`fetch cjeu-2019` and `fetch edit`: the two papers' data, from pinned commits, checked against checksums."""

import hashlib
import shutil
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import requests
import urllib3

from jurigraph.ingest.fetch.client import Client, ServiceError
from jurigraph.ingest.files import MAX_DOCUMENT_BYTES
from jurigraph.progress import log, track


@dataclass(frozen=True)
class DataSet:
    repository: str
    commit: str
    credit: str
    parts: dict[str, tuple[str, str]]
    """For each name here: its file or folder in the repository, and its checksum."""
    ingested: tuple[str, ...]


DATA_SETS = {
    "cjeu-2019": DataSet(
        "Shagunaawasthi/cjeu-court-decision-similarity",
        "bcb453648e412e03795a10e78a1e92fa7e300975",
        "Moodley, Hernandez Serrano, van Dijck and Dumontier (JURIX 2019). Licence: GPL-3.0.",
        {
            "texts": (
                "inputdata/full_texts_all_cases",
                "09e019ccf4509b4b5bcbee9b15d678acf73e220b5cec1d20e4334ea8ff5c26fd",
            ),
            "citations.csv": (
                "inputdata/all_cases_citations.csv",
                "b431eaffd318bdb32b1ac37659f2003a5860472b8568624ee80930a0a8e8d986",
            ),
            "subjects.csv": (
                "inputdata/all_cases_subjects.csv",
                "ab60fd319459a36943c1a1d444ff555d8a8b0f7400029ecfa728f5d58d648c33",
            ),
            "sample.csv": (
                "inputdata/sampled_cases.csv",
                "9f4f7e4e221d78bd018f5f5b947c19abfb406a9d4d02623a7cb522204a52aea5",
            ),
        },
        ("texts", "citations.csv", "subjects.csv"),
    ),
    "edit": DataSet(
        "coollx/Relevant-Difference-Detector-for-Legal-Text",
        "2662e8574fc8185345784c8451910bee3df14add",
        "EDIT (World Trade Institute), as used by Li, Gao, Inkpen and Alschner (NLLP 2022). No licence is stated.",
        {
            "edit": ("data/full data", "331e2afe32bc5e6e6903236d571172dd5b249453b84a172ec7f8fa3524c20872"),
            "categories.xlsx": (
                "data/category_configuration_marked.xlsx",
                "6c8f538286f55edda1ae35a84c51549ec7af9e6971345dd9e1c6b0a214bc44b0",
            ),
            "pairs.xls": (
                "generated_data/similar_sentences_large.xlsx",
                "2dc951be64fc2c3068b47296e5910e57ffe753313c86c1ff4b1089cf8269b817",
            ),
        },
        ("edit",),
    ),
}


def checksum(path: Path, name: str) -> str:
    """Of the contents, since a host may pack the same commit differently from one year to the next."""
    digest = hashlib.sha256()
    for file in sorted(path.iterdir()) if path.is_dir() else [path]:
        digest.update((file.name if path.is_dir() else name).encode() + hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()


def download(data: DataSet, folder: Path, base: str) -> list[Path]:
    """Returns what is to be ingested. A folder that is there already is not fetched again."""
    log.warning("%s\nFrom github.com/%s at %s, into %s", data.credit, data.repository, data.commit, folder)
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch, "data")
            _unpack(f"{base.rstrip('/')}/{data.repository}/tar.gz/{data.commit}", data, draft)
            for name, (source, expected) in data.parts.items():
                if not (draft / name).exists() or checksum(draft / name, PurePosixPath(source).name) != expected:
                    raise ServiceError(f"{source} does not match its checksum, so nothing was kept. Try again.")
            draft.rename(folder)
    return [folder / name for name in data.ingested]


def _unpack(url: str, data: DataSet, folder: Path) -> None:
    names = {source: name for name, (source, _) in data.parts.items()}
    try:
        with Client(0).session.get(url, stream=True, timeout=(15, 120)) as reply:
            reply.raise_for_status()
            with tarfile.open(fileobj=reply.raw, mode="r|gz") as archive:
                for member in track(archive, "Downloading"):
                    inside = PurePosixPath(*PurePosixPath(member.name).parts[1:])
                    # Only our own names and a member's last name make the path, so nothing lands outside.
                    if str(inside) in names:
                        target = folder / names[str(inside)]
                    elif str(inside.parent) in names and inside.suffix in (".txt", ".xml") and "\\" not in inside.name:
                        target = folder / names[str(inside.parent)] / inside.name
                    else:
                        continue
                    if (
                        member.isfile()
                        and member.size <= MAX_DOCUMENT_BYTES
                        and (content := archive.extractfile(member))
                    ):
                        target.parent.mkdir(parents=True, exist_ok=True)
                        with target.open("wb") as file:
                            shutil.copyfileobj(content, file)
    except (requests.RequestException, urllib3.exceptions.HTTPError, tarfile.TarError, EOFError) as error:
        raise ServiceError(
            f"{url} could not be downloaded ({type(error).__name__}). Check the network, and try again."
        ) from error
