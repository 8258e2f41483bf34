"""Two versions of one text: test treaties with their articles shuffled and untitled, and their sentences changed.

Also the aligner's time for two ordinary treaties, and for a long schedule.
"""

import random
import resource
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from counterparts import sentences_shown
from measure import data_folder

from jurigraph.errors import InputError
from jurigraph.ingest.documents import read_treaty
from jurigraph.ingest.treaties.records import Article, Sentence
from jurigraph.treaties.alignment import Clause, align
from jurigraph.treaties.categories import load_categoriser
from jurigraph.treaties.comparison import compare_treaties
from jurigraph.treaties.judge import load_judge
from jurigraph.treaties.reports.redline import Draft
from jurigraph.treaties.training.edit import is_test_treaty
from jurigraph.treaties.training.jobs import clauses_of

TREATIES = 150
SHARES = {"deleted": 0.1, "split": 0.1, "edited": 0.3, "merged": 0.05, "moved": 0.02, "unchanged": 0.43}
INSERTED_SHARE = 0.05
SHORTEST_PIECE = 6  # words
SCHEDULE_ITEMS = 8000
chance = random.Random(0)


def test_treaties():
    """In random order, with their articles only."""
    paths = [path for path in sorted((data_folder() / "treaties/edit").glob("*.xml")) if is_test_treaty(path.stem)]
    for path in chance.sample(paths, len(paths)):
        with suppress(InputError):
            treaty = read_treaty(path)
            if articles := [article for article in treaty.articles if article.part == "article" and article.sentences]:
                yield replace(treaty, articles=articles)


def changed_sentences(sentences, vocabulary):
    """Each change with the old sentences that it takes and the new ones that it makes."""
    remaining = iter(sentence.text for sentence in sentences)
    for text in remaining:
        words, (change,) = text.split(), chance.choices(list(SHARES), list(SHARES.values()))
        if change == "deleted":
            yield change, [text], []
        elif change == "split" and len(words) > 2 * SHORTEST_PIECE + 4:
            cut = chance.randrange(SHORTEST_PIECE, len(words) - SHORTEST_PIECE)
            yield change, [text], [" ".join(words[:cut]) + ".", " ".join(words[cut:])]
        elif change == "edited":
            # A tenth of the words go, and a tenth are replaced.
            kept = [chance.choice(vocabulary) if chance.random() < 0.1 else w for w in words if chance.random() > 0.1]
            yield change, [text], [" ".join(kept or words)]
        elif change == "merged" and (following := next(remaining, None)):
            yield change, [text, following], [f"{text.rstrip('.;')}, and {following}"]
        else:
            yield "moved" if change == "moved" else "unchanged", [text], [text]


def new_version(treaty, foreign):
    """Also gives the changes made. `foreign` has sentences of another treaty, to insert."""
    vocabulary, changes = treaty.text.split(), []
    articles = [[] for _ in treaty.articles]
    for own, article in zip(articles, chance.sample(treaty.articles, len(articles)), strict=True):
        for change, old, new in changed_sentences(article.sentences, vocabulary):
            changes.append((change, old, new))
            (chance.choice(articles) if change == "moved" else own).append(new)
            if chance.random() < INSERTED_SHARE and (text := chance.choice(foreign)) not in treaty.text:
                changes.append(("inserted", [], [text]))
                own.append([text])
    sentences = [[Sentence(text) for texts in article for text in texts] for article in articles]
    return replace(treaty, articles=[Article(str(n), None, each) for n, each in enumerate(sentences, 1)]), changes


def shown_rows(old, new):
    """The sentences on each side of each row. This is `compare` after its reader, which would mend a split sentence."""
    comparison = compare_treaties(Draft(old), Draft(new), load_judge(), load_categoriser(), {})
    sides = []
    for treaty, side in ((old, "a"), (new, "b")):
        texts = [sentence.text for article in treaty.articles for sentence in article.sentences]
        sides.append([[texts[at] for at in cell] for cell in sentences_shown(comparison.rows, treaty, side)])
    return list(zip(*sides, strict=True)), comparison.are_versions


def measure_versions(treaties):
    found, recognised, exact = [], [], defaultdict(list)
    for treaty, other in zip(treaties, [treaties[-1], *treaties], strict=False):
        version, changes = new_version(treaty, other.text.splitlines())
        rows, are_versions = shown_rows(treaty, version)
        recognised.append(are_versions)
        for change, old, new in changes:
            if old and new:
                found.append(any({*old} <= {*a} and {*new} <= {*b} for a, b in rows))
            exact[change].append((old, new) in rows)
    print(f"{sum(recognised)} of {len(recognised)} taken for versions of one text")
    print(f"{sum(found)} of {len(found)} true pairs found ({sum(found) / len(found):.3f}). In exactly the right row:")
    print(*(f"  {change}: {sum(each) / len(each):.3f} of {len(each)}" for change, each in exact.items()), sep="\n")


def schedule(rate):
    """Items that differ only in their numbers."""
    texts = (
        f"Goods of heading {n} shall bear a duty of {rate(n)} per cent;" for n in range(1000, 1000 + SCHEDULE_ITEMS)
    )
    return [Clause(text, "Duties are as follows:", 0, "Schedule", "Annex", "annex") for text in texts]


def timed_matches(what, a, b, concepts):
    started = time.process_time()
    matches = align(a, b, concepts).matches
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{what}: {time.process_time() - started:.2f} CPU seconds; the process has peaked at {megabytes:.0f} MB")
    return matches


def measure_time(treaties, concepts):
    a, b = map(clauses_of, treaties[:2])
    timed_matches(f"{len(a)} and {len(b)} clauses, with the loading of the model", a, b, concepts)
    old, new = schedule(lambda n: n % 20), schedule(lambda n: n % 20 + 1)
    matches = timed_matches(f"{SCHEDULE_ITEMS} items a side, all changed", old, new, concepts)
    print(f"  {sum(match.a == match.b and len(match.a) == 1 for match in matches)} paired with the right item")


if __name__ == "__main__":
    treaties, concepts = list(islice(test_treaties(), TREATIES)), load_judge().concepts
    measure_time(treaties, concepts)
    measure_versions(treaties)
