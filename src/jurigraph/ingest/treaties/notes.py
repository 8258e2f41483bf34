"""Footnotes, endnotes and hidden text, as sentences after the sentence that carries their mark."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from jurigraph.ingest.lines import Line, Note, joined, letters
from jurigraph.ingest.treaties.records import Sentence
from jurigraph.ingest.treaties.sentences import split_sentences


def sentences_of(lines: Sequence[Line], is_wrapped: bool, heading: Sequence[Line] = ()) -> list[Sentence]:
    """The sentences of some lines, with their notes. Those on the lines of the `heading` come first."""
    texts = [text for line in lines for text in (("", line.text) if line.follows_space else (line.text,))]
    sentences = split_sentences(texts, is_wrapped)
    on_heading = [each for line in heading for _, note in line.notes for each in note_sentences(note, "", is_wrapped)]
    return on_heading + with_notes(sentences, lines, is_wrapped)


def with_notes(sentences: list[Sentence], lines: Sequence[Line], is_wrapped: bool) -> list[Sentence]:
    """Put the notes of some lines among the sentences that were made of them."""
    if not any(line.notes for line in lines):
        return sentences
    whole = joined(lines)
    source = letters(whole.text)
    # A sentence has all of its letters in order, so only enumerators lie between two of them.
    starts = [len(source)]
    for sentence in reversed(sentences):
        starts.append(max(0, source.rfind(letters(sentence.text), 0, starts[-1])))
    starts = starts[:0:-1]
    after: dict[int, list[Sentence]] = defaultdict(list)
    for offset, note in whole.notes:
        carrier = bisect_left(starts, offset) - 1
        after[carrier] += note_sentences(note, sentences[carrier].reference if carrier >= 0 else "", is_wrapped)
    return after[-1] + [each for index, sentence in enumerate(sentences) for each in (sentence, *after[index])]


def note_sentences(note: Note, carrier: str, is_wrapped: bool) -> list[Sentence]:
    """`carrier` is the reference of the sentence with the mark: `2` gives `2, footnote 1` and `2, footnote 1(a)`."""
    name = f"{carrier}, {note.name}" if carrier else note.name
    return [
        sentence._replace(reference=name + (", " if sentence.reference[:1].isalnum() else "") + sentence.reference)
        for sentence in sentences_of(note.lines, is_wrapped)
    ]
