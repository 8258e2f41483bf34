"""Reading decisions in full (paragraphs, metadata, language, citations) beside BeautifulSoup getting only their text.

Also the share of listed citations that extraction finds, and its precision against Formex's tags.
"""

import time
import warnings

import polars as pl
from bs4 import BeautifulSoup
from lxml import etree
from measure import data_folder

from jurigraph import InputError
from jurigraph.ingest.documents import read_document

warnings.simplefilter("ignore")
CJEU = data_folder() / "cjeu"


def read_all(paths):
    for path in paths:
        try:
            decision = read_document(path)
            yield decision.id, decision.language, {reference.target for reference, _ in decision.citations}
        except InputError:
            continue


for folder in ("xhtml-2017", "eurlex-html"):
    paths = sorted((CJEU / "pages" / folder).iterdir())
    list(read_all(paths[:3]))
    started = time.perf_counter()
    read = list(read_all(paths))
    ours = time.perf_counter() - started
    for path in paths:
        BeautifulSoup(path.read_bytes(), "lxml").get_text()
    theirs = time.perf_counter() - started - ours
    print(f"{folder}: {ours:.2f} s against {theirs:.2f} s, {theirs / ours:.1f}x as fast")
    found = {case: targets for case, _, targets in read}
    listed = [(a, b) for a, b in pl.read_csv(CJEU / "citations.csv").rows() if a in found and a != b]
    if listed:
        print(f"  finds {sum(b in found[a] for a, b in listed)} of {len(listed)} listed citations")

right = total = 0
for formex in sorted((CJEU / "pages/cellar").glob("*.en.fmx.xml")):
    tagged = set(etree.parse(formex).xpath("//REF.DOC.ECR//NO.ECLI/@ECLI"))
    page = read_document(formex.with_name(formex.name.replace("fmx.xml", "html")))
    cited = [reference for reference, _ in page.citations if reference.target]
    right, total = right + sum(reference.ecli in tagged for reference in cited), total + len(cited)
print(f"{right} of {total} references found in XHTML are tagged in Formex")
