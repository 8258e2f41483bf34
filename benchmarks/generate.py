"""A large made-up corpus with the vocabulary, lengths, formulas and citation habits of the real one.

Each decision takes a real one as its model: its length, year and subjects, and as its sources the model and the
decisions linked to it. Its text is runs of words from those sources, most of them reworded; names of its own; and a
quotation from each decision that it cites. It cites earlier made-up decisions on related models, the often cited more.

Usage: python benchmarks/generate.py FOLDER [DECISIONS]
"""

import datetime
import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from measure import data_folder

RUN, QUOTATION = 24, 40  # words
VERBATIM, REWORDED = 0.35, 0.2  # of the runs; of the words in the others
NAMES = 12


def real_corpus():
    folder = data_folder() / "cjeu"
    cases = (
        pl.read_csv(folder / "cases.csv", try_parse_dates=True).rename({"celex": "id"}).drop_nulls("date").sort("id")
    )
    paths = {path.stem.rpartition("_")[2]: path for path in (folder / "texts").iterdir()}
    texts = pa.array([paths[case].read_text() for case in cases["id"]], pa.large_string())
    split = pc.ascii_split_whitespace(texts)
    words = pc.dictionary_encode(split.flatten())
    numbers = {case: number for number, case in enumerate(cases["id"])}
    linked = [[number] for number in range(cases.height)]
    for source, target in pl.read_csv(folder / "citations.csv").select("source", "target").rows():
        if source in numbers and target in numbers:
            linked[numbers[source]].append(numbers[target])
            linked[numbers[target]].append(numbers[source])
    return cases, words.dictionary, words.indices.to_numpy(), split.offsets.to_numpy(), linked


def main(folder, count=140_000):
    random = np.random.default_rng(0)
    cases, spellings, words, offsets, linked = real_corpus()
    lengths = np.diff(offsets)
    models = random.choice(np.flatnonzero(lengths > 2 * QUOTATION), count)
    days = cases["date"].to_physical().to_numpy()[models] + random.integers(-700, 700, count)
    models, days = models[np.argsort(days, kind="stable")], np.sort(days)
    (folder / "texts").mkdir(parents=True)
    ids, dates, holdings, links = [], [], [], []
    tickets, in_year = defaultdict(list), Counter()

    for number, model in enumerate(models):
        date = datetime.date(1970, 1, 1) + datetime.timedelta(int(days[number]))
        in_year[date.year] += 1
        ids.append(f"6{date.year}CJ{in_year[date.year]:04}")
        dates.append(date)
        sources = np.array([model, *random.choice(linked[model], 5), random.integers(len(lengths))])
        sources = sources[lengths[sources] > 2 * QUOTATION]
        runs = max(int(lengths[model] * random.lognormal(-0.1, 0.3)) // RUN, 4)
        source = random.choice(sources, runs)
        starts = offsets[source] + random.integers(0, lengths[source] - RUN)
        body = words[starts[:, None] + np.arange(RUN)]
        is_reworded = (random.random(body.shape) < REWORDED) & (random.random((runs, 1)) > VERBATIM)
        body[is_reworded] = random.choice(body.ravel(), is_reworded.sum())
        edges = pa.array(np.arange(0, body.size + 1, RUN), pa.int64())
        lines = pc.binary_join(
            pa.LargeListArray.from_arrays(edges, spellings.take(body.ravel())), pa.scalar(" ", pa.large_string())
        ).to_pylist()

        names = ["".join(map(chr, letters)).title() for letters in random.integers(97, 123, (NAMES, 7))]
        for place, name in zip(random.integers(0, runs, 4 * NAMES), names * 4, strict=True):
            lines[place] += f" {name}"
        holdings.append(" ".join(lines[runs // 2 : runs // 2 + 2]))
        related = [tickets[other] for other in random.choice(linked[model], 30) if tickets[other]]
        cited = {each[random.integers(len(each))] for each in related[: random.poisson(0.5 * len(linked[model]) + 1)]}
        for target in sorted(cited):
            reference = f"Case C-{int(ids[target][7:])}/{ids[target][3:5]}"
            lines[random.integers(runs)] += f" {holdings[target]} (see {reference}, paragraph 12)."
            tickets[models[target]].append(target)
            links.append((ids[number], ids[target]))
        tickets[model].append(number)
        (folder / f"texts/{ids[number]}.txt").write_text("\n".join(lines))

    made = pl.DataFrame({"id": ids, "date": dates, "model": cases["id"].gather(models)})
    made.select("id", "date", name="Made-up case " + pl.col("id")).write_csv(folder / "cases.csv")
    pl.DataFrame(links, ["source", "target"], orient="row").write_csv(folder / "citations.csv")
    subjects = pl.read_csv(data_folder() / "cjeu/subjects.csv").select("subject", model="source").unique()
    made.join(subjects, on="model").select("id", "subject").sort("id", "subject").write_csv(folder / "subjects.csv")
    print(f"{count:,} decisions, {len(links):,} citations")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
