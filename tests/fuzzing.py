"""The parsers under a coverage-guided fuzzer. Any input may be refused with a message; none may crash or hang.

Usage: python tests/fuzzing.py TARGET SECONDS, after `pip install atheris`. It prints each distinct fault once, with
its input. `test_parsers.py` runs the same targets on the inputs that once failed.
"""

import ast
import io
import re
import sys
import tempfile
import time
import traceback
import zipfile
from contextlib import suppress
from functools import partial
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "src/jurigraph"
WORD = '<w:{0} xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">{1}</w:{0}>'
DECISION = """JUDGMENT OF THE COURT\n13 May 2014\nIn Joined Cases C-131/12 and C-1/13 P,\nproceedings\nA\nv\nB,
1 See Case 26/62 Van Gend [1963] ECR 1, paragraphs 3 to 5; Joined Cases 40 to 48, 50 and 114/73.
2 Order in T‑201/04, EU:T:2007:289, paragraph 7 (Simmenthal, 106/77, EU:C:1978:49).\nOn those grounds"""
TREATY = """Agreement between A and B\nThe Government of A,\nChapter I\nArticle 1 Definitions\n1. It shall mean:
(a) this;\n(i) that; and\nARTICLE II\nEach Party may act with-\nin ten (10) years.\nArticle 3 bis: Scope\nIt is so.
Done at X on 1 May 2000.\nFor the Government of A\nAnnex 1\nIt applies."""


def as_file(suffix, folder, text):
    from jurigraph import Workspace, inspect

    path = folder / f"input{suffix}"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    if suffix not in (".csv", ".json"):
        return inspect(path)
    from jurigraph.ingest.batch import Batch

    return Batch(Workspace(folder / "none")._snapshot(required=False).store, folder).add(None, path)


def as_word(folder, text):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as parts:
        for name in ("document", "numbering", "styles"):
            parts.writestr(f"word/{name}.xml", WORD.format(name, text))
    as_file(".docx", folder, archive.getvalue())


def as_pair(folder, text):
    from jurigraph.treaties.judge import load_judge

    judge, (a, _, b) = load_judge(), text.partition("|")
    verdict, turned = judge.judge([(a, b), (b, a)])
    assert verdict.label == turned.label
    assert all(a[edit.start_a : edit.end_a] == edit.a for edit in verdict.edits)


def as_argument(folder, text):
    from jurigraph import JurigraphError
    from jurigraph.graph.engine import check_query
    from jurigraph.ingest.dates import parse_date
    from jurigraph.queries import Query

    assert isinstance(Query.parse("query", text).columns, list)
    for parse in (check_query, parse_date, lambda cypher: Query.parse("query", cypher).bind({}, {})):
        with suppress(JurigraphError):
            parse(text)


TARGETS = {
    "text": (partial(as_file, ".md"), [DECISION, TREATY]),
    "html": (
        partial(as_file, ".html"),
        ["<title>61962J0026</title><p class='count' id='point1'>" + DECISION.replace("\n", "<p>") + "<ol><li>x"],
    ),
    "xml": (
        partial(as_file, ".xml"),
        [
            "<treaty><meta><name>A</name><date_signed>2000-01-01</date_signed></meta><main><body>"
            "<div type='article' num='1' title='Scope'><p>1. It shall apply to the investments.</p></div></body></main></treaty>",
            "<treaty><body><chapter number='1' name='Trade'><article number='1'>It shall be so.</article></chapter></body></treaty>",
            "<JUDGMENT><BIB.JUDGMENT><NO.CELEX>62012CJ0131</NO.CELEX></BIB.JUDGMENT><TITLE><DATE ISO='20140513'/></TITLE>"
            "<NP.ECR><NO.P>1</NO.P><P>See Case 26/62.</P></NP.ECR><NP.ECR><NO.P>2</NO.P>x</NP.ECR><NP.ECR>3 y</NP.ECR></JUDGMENT>",
        ],
    ),
    "word": (
        as_word,
        [
            '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="upperRoman"/>'
            '<w:lvlText w:val="Article %1"/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
            '<w:p><w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr></w:pPr><w:r><w:t>Scope</w:t></w:r></w:p>'
        ],
    ),
    "csv": (
        partial(as_file, ".csv"),
        ["id,name,date,subjects,cites,text\n62012CJ0131,A,13 May 2014,x;y,b;c,So.\n", "source;target;method;rank;score\na;b;m;1;0,5\n"],
    ),
    "json": (partial(as_file, ".json"), ['[{"id": "a", "date": "2014-05-13", "cites": ["b"], "subject": "x"}]']),
    "pair": (
        as_pair,
        ["It shall pay 1.5 per cent within ten (10) years under Articles 3 (Scope) and 4(2).|The Republic of X may not."],
    ),
    "argument": (as_argument, ["// $n (int = 2): x\nMATCH (a) CALL db.labels() RETURN a.b AS `c`, f(x) LIMIT 1", "1st of May, 2020"]),
}  # fmt: skip


def run(target, folder, text):
    from jurigraph import JurigraphError

    with suppress(JurigraphError):
        TARGETS[target][0](folder, text)


def dictionary():
    """The parsers' own words, since coverage says nothing of what happens inside a regular expression."""
    files = [*(SOURCE / "ingest").rglob("*.py"), SOURCE / "references.py", SOURCE / "treaties/quantities.py"]
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_text())))
    texts = (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    words = {word for text in texts if " the " not in text for word in re.findall(r"[A-Za-z_.]{2,20}", text)}
    words |= {*"²½٣İßſK\xad‑–‘’\ue000\ue001\ue002", "9" * 30, "\nArticle ", "\n1 ", "null", "{}", "[]"}
    return "\n".join('"' + "".join(f"\\x{byte:02x}" for byte in word.encode()) + '"' for word in sorted(words))


def main(target, seconds):
    import atheris

    folder, seen = Path(tempfile.mkdtemp()), set()
    (folder / "corpus").mkdir()
    (folder / "words").write_text(dictionary())
    with atheris.instrument_imports(include=["jurigraph"]):
        for number, seed in enumerate(TARGETS[target][1]):
            (folder / f"corpus/{number}").write_text(seed)
            run(target, folder, seed)

    def one(data):
        text, started = data.decode(errors="ignore"), time.process_time()
        try:
            run(target, folder, text)
            fault = "slow" if time.process_time() - started > 2 else None
        except BaseException as error:  # a panic in Polars is no Exception
            ours = [frame for frame in traceback.extract_tb(error.__traceback__) if "jurigraph" in frame.filename]
            fault = f"{type(error).__name__} at {ours[-1].filename}:{ours[-1].lineno}" if ours else repr(error)
        if fault and fault not in seen:
            seen.add(fault)
            print(f"{target}: {fault}: {text!r}", flush=True)

    options = [f"-max_total_time={seconds}", f"-dict={folder}/words", "-max_len=3000", "-timeout=20", "-seed=1"]
    atheris.Setup([sys.argv[0], str(folder / "corpus"), f"-artifact_prefix={folder}/", *options], one)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
