"""What a redline is made from: two drafts, and the remarks on their differences."""

from pathlib import Path
from typing import NamedTuple

from jurigraph.ingest.treaties.records import Treaty

Span = tuple[int, int]


class Draft(NamedTuple):
    """One side of a redline."""

    treaty: Treaty
    source: bytes | None = None
    """The file that the treaty was read from. Without it, the text is laid out from the treaty's record."""
    suffix: str = ""
    """That file's suffix in lower case, such as `.docx`."""

    @classmethod
    def of(cls, treaty: Treaty, path: Path | None = None) -> Draft:
        """Keep the file's bytes, so that it may be deleted. Give no path for a stored treaty or a single chapter."""
        return cls(treaty, path.read_bytes(), path.suffix.lower()) if path else cls(treaty)


class Remark(NamedTuple):
    """A comment on one edit. The fields of a side that lacks the sentence are None."""

    comment: str
    a: str | None
    """The sentence in the first draft, as the readers give it."""
    span_a: Span | None
    """The edit's characters in it: empty where words were only inserted, None for the whole sentence."""
    article_a: str | None
    """The label of its article, which tells recurring sentences apart."""
    b: str | None
    span_b: Span | None
    article_b: str | None
