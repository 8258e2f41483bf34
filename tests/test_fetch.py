"""Fetching, against a loopback server that behaves as CELLAR is reported to."""

import io
import json
import re
import tarfile
import threading
import time
from collections import defaultdict
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote

import pytest
from conftest import cli

from jurigraph import JurigraphError
from jurigraph.ingest.fetch import cellar, papers, sparql

A, B, C = "62012CJ0131", "62005CO0326(01)", "62001CJ0101"
DATES = {A: "2014-05-13", B: "2007-01-09", C: "2003-11-06", f"{A}_SUM": "2014-05-13", "62012CN0131": "2012-03-09"}
CHALLENGE = b"<html><body><script src='challenge.js'></script></body></html>"


def page(words):
    return f"<html><body><p>1 {words * 40}</p><p>2 See Case 26/62.</p></body></html>".encode()


class Service(BaseHTTPRequestHandler):
    """Scripted replies come first; after those it answers properly."""

    def do_POST(self):
        query = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["query"][0]
        ids = [celex for celex in re.findall(r'"(6[^"]+)"\^\^xsd:string', query) if celex in DATES]
        if "VALUES" not in query:
            start, end = re.findall(r'"([\d-]+)"\^\^xsd:date', query) or ("0", "9")
            rows = [{"id": celex} for celex, day in DATES.items() if start <= day <= end][: sparql.PAGE]
        elif "work_cites_work" in query:
            rows = [{"id": A, "target": target} for target in (C, "62012CC0131", f"{C}_SUM") if A in ids]
        elif "subject-matter" in query:
            rows = [{"id": celex, "subject": name} for celex in ids for name in ("Data protection", "Provisional data")]
        else:
            title = "Judgment of the Court.#Alpha v Beta.#Case."
            rows = [
                row for celex in ids for row in ({"id": celex, "date": DATES[celex], "title": title}, {"id": celex})
            ]
        bindings = [{name: {"value": value} for name, value in row.items()} for row in rows]
        self.reply("sparql", json.dumps({"results": {"bindings": bindings}}).encode())

    def do_GET(self):
        assert "(" not in self.path
        self.reply(unquote(self.path.rpartition("/")[2]), page("The operator of the search engine is a controller. "))

    def reply(self, key, proper):
        self.server.requests.append((key, self.headers["Accept"], time.monotonic()))
        script = self.server.scripts[key]
        status, body, headers = script.pop(0) if script else (200, proper, {})
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def service():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Service)
    server.requests, server.scripts, server.url = [], defaultdict(list), f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()


@pytest.fixture
def fetch(workspace, service):
    def run(*celex, **options):
        return dict(
            workspace.fetch("cellar", *celex, url=service.url, pause=0.001, **options).select("id", "status").rows()
        )

    return run


def test_texts_and_tables_arrive_and_only_what_is_new_is_fetched(fetch, workspace, service):
    assert fetch(A, B, "62099CJ0001") == {A: "fetched", B: "fetched", "62099CJ0001": "not found"}
    case = workspace.case(A)
    assert (case.details["name"], str(case.details["date"]), case.subjects) == (
        "Alpha v Beta",
        "2014-05-13",
        ["Data protection"],
    )
    assert sorted(case.cites["id"]) == ["61962CJ0026", C]
    service.requests.clear()
    assert fetch(subject="Data protection") == {A: "already stored", B: "already stored", C: "fetched"}
    assert {key for key, _, _ in service.requests} == {"sparql", C}


def test_a_full_page_is_sliced_by_date(fetch, monkeypatch):
    monkeypatch.setattr(sparql, "PAGE", 2)
    assert set(fetch(subject="Data protection")) == {A, B, C}
    assert set(fetch(since="2005-01-01", until="2010-01-01")) == {B}


def test_it_retries_and_honours_retry_after(fetch, service):
    service.scripts["sparql"] = [(200, b"Virtuoso 42000 Error", {}), (500, b"SR353", {})]
    service.scripts[A] = [(202, b"", {}), (200, b"", {}), (429, b"", {"Retry-After": "1"})]
    assert fetch(A) == {A: "fetched"}
    assert service.requests[-1][2] - service.requests[-2][2] >= 1


def test_other_formats_redirects_and_parts(fetch, workspace, service):
    service.scripts[A] = [(406, b"", {}), (303, b"", {"Location": "/moved"})]
    service.scripts[B] = [(404, b"", {})] * 2
    service.scripts[C] = [(300, b'<a href="/DOC_1">1</a> <a href="/DOC_2">2</a>', {})]
    service.scripts["DOC_2"] = [(200, page("The second part. "), {})]
    assert fetch(A, B, C) == {A: "fetched", B: "no English text", C: "fetched"}
    assert ("moved", "text/html") in [request[:2] for request in service.requests]
    assert re.search("search engine.*second part", workspace.case(C).text, re.S)


def test_a_challenge_page_is_never_stored(workspace, service):
    service.scripts[A] = [(200, CHALLENGE, {})]
    result = cli("-w", workspace.path, "fetch", "cellar", A, C, "--url", service.url, "--pause", 0)
    assert result.exit_code == 1
    assert "challenge page" in result.stderr
    assert workspace.case(A).text is None
    assert workspace.case(C).text


def test_it_resumes_after_an_interruption(fetch, monkeypatch):
    download = cellar.Cellar._decision

    def interrupted(self, celex):
        if celex == C:
            raise KeyboardInterrupt
        return download(self, celex)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(cellar.Cellar, "_decision", interrupted)
        fetch(A, C)
    assert fetch(A, C) == {A: "already stored", C: "fetched"}


def test_a_data_set_is_checked_before_it_is_kept(workspace, service, write, monkeypatch):
    def archive(content):
        buffer = io.BytesIO()
        with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
            for name in ("repository/in/links.csv", "repository/../outside.txt"):
                tar.add(write("links.csv", content), name)
        return 200, buffer.getvalue(), {}

    good = f"source,target\n{A},{C}\n"
    parts = {"links.csv": ("in/links.csv", papers.checksum(write("links.csv", good), "links.csv"))}
    data_set = replace(papers.DATA_SETS["cjeu-2019"], parts=parts, ingested=("links.csv",))
    monkeypatch.setitem(papers.DATA_SETS, "cjeu-2019", data_set)
    service.scripts[data_set.commit] = [archive(good + "x,y\n"), archive(good)]
    with pytest.raises(JurigraphError, match="checksum"):
        workspace.fetch("cjeu-2019", url=service.url)
    result = cli("-w", workspace.path, "fetch", "cjeu-2019", "--url", service.url)
    assert "GPL-3.0" in result.stderr
    assert workspace.case(A).cites["id"].to_list() == [C]
    assert [path.name for path in (workspace.path / "downloads").rglob("*.*")] == ["links.csv"]


def test_the_checksums_are_those_of_the_real_data(data):
    places = {"texts": "cjeu/texts", "edit": "treaties/edit"}
    for name, folder in (("cjeu-2019", "cjeu/paper"), ("edit", "treaties/paper")):
        for part, (source, expected) in papers.DATA_SETS[name].parts.items():
            file = source.rpartition("/")[2]
            assert papers.checksum(data / places.get(part, f"{folder}/{file}"), file) == expected
