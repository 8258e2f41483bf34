"""Alignment on test treaties: articles shuffled and untitled; sentences deleted, split and edited."""

import random
from dataclasses import replace

from measure import data_folder

from jurigraph.ingest.treaties.records import Article, Sentence
from jurigraph.treaties.categories import load_categoriser
from jurigraph.treaties.comparison import compare_treaties
from jurigraph.treaties.judge import load_judge
from jurigraph.treaties.training.edit import is_test_treaty, read_edit

chance = random.Random(0)
treaties = [treaty for treaty in read_edit(data_folder() / "treaties/edit") if is_test_treaty(treaty.id)]
found = total = deleted = reported = 0
for treaty in chance.sample(treaties, 150):
    original = replace(treaty, articles=[article for article in treaty.articles if article.part == "article"])
    vocabulary, articles, truth, gone = treaty.text.split(), [], [], []
    for number, article in enumerate(chance.sample(original.articles, len(original.articles)), 1):
        pieces = []
        for sentence in article.sentences:
            words, roll = sentence.text.split(), chance.random()
            if roll < 0.1:
                gone.append(sentence.text)
                continue
            if roll < 0.2 and len(words) > 16:
                cut = chance.randrange(6, len(words) - 6)
                made = [" ".join(words[:cut]) + ".", " ".join(words[cut:])]
            elif roll < 0.5:
                # A tenth of the words go, and a tenth are replaced.
                kept = [
                    chance.choice(vocabulary) if chance.random() < 0.1 else w for w in words if chance.random() > 0.1
                ]
                made = [" ".join(kept or words)]
            else:
                made = [sentence.text]
            pieces += made
            truth.append((sentence.text, made))
        articles += [Article(str(number), None, [Sentence(text) for text in pieces])] * bool(pieces)
    rows = compare_treaties(original, replace(treaty, articles=articles), load_judge(), load_categoriser(), {}).rows
    pairs = rows.select("a", "b").drop_nulls().rows()
    total += len(truth)
    found += sum(any(text in a and all(piece in b for piece in made) for a, b in pairs) for text, made in truth)
    deleted, reported = deleted + len(gone), reported + sum(text in rows.filter(label="only_a")["a"] for text in gone)
print(
    f"{found} of {total} true pairs found ({found / total:.3f}); {reported / deleted:.3f} of deletions shown as only_a"
)
