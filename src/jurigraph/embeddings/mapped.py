"""Arrays and sparse matrices that are written in parts and then mapped from their files, so never held whole."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

Array = NDArray[Any]
ENTRIES_PER_PART = 4_000_000


def append(path: Path, values: Array) -> None:
    """A file's suffix is its type, as in `counts.uint16`."""
    with path.open("ab") as file:
        file.write(np.ascontiguousarray(values, path.suffix[1:]).data)


def write_array(path: Path, parts: Iterable[Array]) -> Array:
    path.touch(exist_ok=False)
    for part in parts:
        append(path, part)
    return read_array(path)


def read_array(path: Path) -> Array:
    dtype = path.suffix[1:]
    return np.asarray(np.memmap(path, dtype, "r")) if path.stat().st_size else np.empty(0, dtype)


class MatrixWriter:
    """Takes a matrix a block of rows at a time."""

    def __init__(self, folder: Path, columns: int, dtype: str = "float32") -> None:
        folder.mkdir()
        self._folder, self._values, self._entries = folder, folder / f"values.{dtype}", 0
        for path, first in ((self._values, []), (folder / "columns.int32", []), (folder / "ends.int64", [columns, 0])):
            append(path, np.array(first))

    def add(self, rows: csr_array) -> None:
        append(self._values, rows.data)
        append(self._folder / "columns.int32", rows.indices)
        append(self._folder / "ends.int64", rows.indptr[1:].astype(np.int64) + self._entries)
        self._entries += rows.nnz


def write_matrix(folder: Path, columns: int, parts: Iterable[csr_array], dtype: str = "float32") -> csr_array:
    writer = MatrixWriter(folder, columns, dtype)
    for part in parts:
        writer.add(part)
    return read_matrix(folder)


def read_matrix(folder: Path) -> csr_array:
    numbers = read_array(folder / "ends.int64")
    # SciPy would copy the columns to widen them.
    ends = numbers[1:].astype(np.int32) if numbers[-1] < 2**31 else numbers[1:]
    arrays = read_array(next(folder.glob("values.*"))), read_array(folder / "columns.int32"), ends
    return csr_array(arrays, shape=(len(ends) - 1, numbers[0]))


def write_transposed(folder: Path, matrix: csr_array) -> csr_array:
    """Each band of rows is turned by itself, and the turned bands are then read side by side."""
    bands = even_blocks(matrix.indptr, 4 * ENTRIES_PER_PART)
    if len(bands) <= 1:
        return write_matrix(folder, matrix.shape[0], [matrix.T.tocsr()])
    turned = [write_transposed(folder.with_suffix(f".{rows.start}"), matrix[rows]) for rows in bands]
    parts = even_blocks(np.sum([band.indptr for band in turned], axis=0))
    return write_matrix(folder, matrix.shape[0], (hstack([band[rows] for band in turned], "csr") for rows in parts))


def even_blocks(ends: Array, entries: int = 0) -> list[slice]:
    """Runs of rows with about `entries` each, and never more unless alone. Row `i` is `ends[i]:ends[i + 1]`."""
    found, start, entries = [], 0, entries or ENTRIES_PER_PART
    while start < len(ends) - 1:
        stop = int(np.searchsorted(ends, min(int(ends[start]) + entries, ends[-1]), side="right")) - 1
        found.append(slice(start, start := max(stop, start + 1)))
    return found
