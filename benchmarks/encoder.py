"""The ONNX encoder beside sentence-transformers (pip install sentence-transformers), on sentences of EDIT."""

import random
import time

from measure import data_folder
from sentence_transformers import SentenceTransformer

from jurigraph.embeddings.encoder import load_transformer
from jurigraph.options import DEFAULT_ENCODER
from jurigraph.treaties.training.edit import read_edit

treaties = read_edit(data_folder() / "treaties/edit")
distinct = {s.text for t in treaties for a in t.articles if a.part == "article" for s in a.sentences}
texts = random.Random(0).sample(sorted(distinct), 1500)
rates, vectors = [], []
for model in (
    load_transformer(DEFAULT_ENCODER),
    SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu"),
):
    model.encode(texts[:50])
    started = time.perf_counter()
    vectors.append(model.encode(texts))
    rates.append(len(texts) / (time.perf_counter() - started))
cosine = (vectors[0] * vectors[1]).sum(axis=1).mean()
print(f"{rates[0]:.0f} sentences/s against {rates[1]:.0f}, {rates[0] / rates[1]:.1f}x; mean cosine {cosine:.4f}")
