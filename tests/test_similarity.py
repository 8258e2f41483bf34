"""Each fast path against a plain implementation of its formula."""

import math
import re
from collections import Counter

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from jurigraph import Workspace
from jurigraph.embeddings import dense, sparse
from jurigraph.embeddings.lexical import LEXICAL, LexicalIndex
from jurigraph.embeddings.postings import Postings
from jurigraph.embeddings.stop_words import STOP_WORDS
from jurigraph.embeddings.tokens import hashed_words, tokenise
from jurigraph.sample import SAMPLE
from jurigraph.snapshot import read_lists

STOP = set(STOP_WORDS)


def words(text):
    return [word for word in re.findall(r"[^\W_]{2,}", text.lower()) if word not in STOP]


def plain_scores(method, texts):
    if method in ("tfidf", "ngram"):
        size = 5 if method == "ngram" else 1
        vectorizer = TfidfVectorizer(tokenizer=words, token_pattern=None, ngram_range=(size, size), sublinear_tf=True)
        vectors = vectorizer.fit_transform(texts)
        return (vectors @ vectors.T).toarray()
    bags = [Counter(words(text)) for text in texts]
    if method == "jaccard":
        return np.array([[len(a.keys() & b.keys()) / max(len(a.keys() | b.keys()), 1) for b in bags] for a in bags])
    frequency = Counter(word for bag in bags for word in bag)
    idf = {word: math.log(1 + (len(bags) - n + 0.5) / (n + 0.5)) for word, n in frequency.items()}
    mean = np.mean([bag.total() for bag in bags])
    damped = [
        {w: n / (n + 1.2 * (0.25 + 0.75 * total / mean)) for w, n in b.items()} for b in bags for total in [b.total()]
    ]
    return np.array([[sum(a[w] * idf[w] * b[w] for w in a.keys() & b.keys()) for b in damped] for a in bags])


def assert_top_20(lists, scores):
    np.fill_diagonal(scores, 0)
    for source, row in enumerate(scores):
        found = lists.filter(source=source)
        expected = np.sort(row[row > 1e-6])[::-1][:20]
        np.testing.assert_allclose(found["score"], expected, rtol=1e-4, atol=2e-6)
        np.testing.assert_allclose(row[found["target"]], expected, rtol=1e-4, atol=2e-6)


def random_texts():
    random = np.random.default_rng(0)
    phrases = [" ".join(f"w{n}" for n in random.zipf(1.3, 8) % 3000) for _ in range(150)]
    return [" the ".join(random.choice(phrases, random.integers(1, 12))) for _ in range(200)] + ["", "the of", "alone"]


@pytest.fixture(params=["random", "real"])
def texts(request):
    if request.param == "random":
        return random_texts()
    return [path.read_text() for path in sorted((request.getfixturevalue("data") / "cjeu/texts").iterdir())[::90]]


@pytest.mark.parametrize("method", LEXICAL)
def test_lexical_lists_match_a_plain_implementation(method, texts, monkeypatch, tmp_path):
    monkeypatch.setattr("jurigraph.embeddings.mapped.ENTRIES_PER_PART", sum(map(len, texts)) // 300)
    monkeypatch.setattr("jurigraph.embeddings.ranking.rows_per_block", lambda columns: 37)
    size, formula = LEXICAL[method]
    index = LexicalIndex.write(tmp_path, Postings.write(tmp_path, tokenise(texts), size), formula)
    expected = plain_scores(method, texts)
    np.testing.assert_allclose(index.scores(hashed_words(texts[7])), expected[7], rtol=1e-4, atol=1e-6)
    assert_top_20(sparse.neighbours(index, tmp_path), expected)


def test_dense_lists_match_numpy(tmp_path):
    vectors = dense.unit(np.random.default_rng(0).normal(size=(300, 16)).astype(np.float32))
    vectors[5] = 0
    assert_top_20(dense.neighbours(vectors, tmp_path), vectors @ vectors.T)


@given(st.lists(st.text("abcTHEé1_ -\n\t\xa0,.", max_size=40), max_size=5))
def test_tokens_match_a_regular_expression(texts):
    assert list(tokenise(texts)) == [words(text) for text in texts]


def test_ties_break_by_id_and_wordless_texts_get_no_edges(workspace, write):
    files = [write(f"t/{n:02}.txt", "Customs duties between member states are prohibited entirely.") for n in range(30)]
    workspace.ingest(*files[::-1], write("t/none.txt", "the of and ..."), write("t/other.txt", "Pension rights vest."))
    workspace.build(load=False)
    for method in ("tfidf", "ngram", "jaccard", "bm25", "word2vec"):
        lists = read_lists(workspace._snapshot().store.folder(method))
        assert lists.filter(source="29")["target"].to_list() == [f"{n:02}" for n in range(20)]
        assert "none" not in {*lists["source"], *lists["target"]}


def test_the_same_input_gives_the_same_edges(demo, tmp_path):
    again = Workspace(tmp_path / "again")
    again.ingest(
        *sorted((SAMPLE / "decisions").iterdir(), reverse=True), SAMPLE / "cases.csv", SAMPLE / "citations.csv"
    )
    again.build(load=False)
    for method in demo._snapshot().built_methods:
        first, second = (read_lists(each._snapshot().store.folder(method)) for each in (demo, again))
        assert first.equals(second)


@pytest.mark.parametrize("method", ["tfidf", "ngram", "jaccard", "bm25", "word2vec"])
def test_a_file_gets_the_scores_of_its_stored_twin(demo, method):
    stored = demo.similar("fictional-2019-2", method, k=5)
    fresh = demo.similar(SAMPLE / "decisions/fictional-2019-2.txt", method, k=6)
    assert fresh["id"].to_list() == ["fictional-2019-2", *stored["id"]]
    np.testing.assert_allclose(fresh["score"][1:], stored["score"], rtol=1e-4)
    assert stored["passages"][0][0].startswith("Information is personal")


def test_word_vectors_from_a_file_stay_in_use(workspace, write):
    workspace.ingest(write("a.txt", "cider"), write("b.txt", "brandy"), write("c.txt", "pension"))
    vectors = write("vectors.txt", "3 2\nCider 1 0.1\nbrandy 1 0\npension -1 1\n")
    workspace.build("word2vec", load=False, word_vectors=vectors)
    assert workspace.similar("a", "word2vec")["id"].to_list() == ["b"]
    steps = workspace.build(load=False).filter(pl.col("step").str.starts_with("word"))
    assert set(steps["outcome"]) == {"up to date"}
