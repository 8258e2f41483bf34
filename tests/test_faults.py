"""A workspace outlives killed commands, a full disk, a stopped server, a second writer, and later releases."""

import json
import random
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from conftest import require
from test_fetch import A, B, C, service  # noqa: F401

from jurigraph import JurigraphError, Workspace, tables
from jurigraph.graph import neo4j_loader
from jurigraph.sample import SAMPLE
from jurigraph.store import MANIFEST, Store

COUNT = "MATCH (:Case)-[r:CITES]->() RETURN count(r) AS n"
EDGES = "MATCH (a:Case)-[r]->(b:Case) RETURN a.id AS a, b.id AS b, r.method AS m, r.score AS s ORDER BY a, b, m"


def command(workspace, *arguments):
    return [sys.executable, "-m", "jurigraph", "-w", workspace.path, *arguments]


def rows(workspace):
    store = Store.open(workspace.path)
    return {name: sorted(map(repr, tables.read(store, name).rows())) for name in tables.SCHEMAS}


def kill_at_seeded_points(start, arguments, count, longest_delay):
    """A copy of the workspace on which the command finished, and `count` on which it was killed."""

    def run(number, step, delay):
        copy = Workspace(shutil.copytree(start.path, start.path.with_name(f"killed-{number}")))
        script = [sys.executable, Path(__file__).with_name("killed.py"), step, delay, "-w", copy.path, *arguments]
        done = subprocess.run([str(part) for part in script], capture_output=True, text=True)
        assert done.returncode == (-signal.SIGKILL if step else 0), done.stderr
        return copy, done.stdout

    finished, output = run("never", 0, 0)
    chance, steps = random.Random(0), int(output.split()[-1])
    points = [(n, chance.randint(1, steps), chance.uniform(0, longest_delay) * (n % 2)) for n in range(count)]
    with ThreadPoolExecutor(2) as pool:
        return finished, [copy for copy, _ in pool.map(lambda point: run(*point), points)]


@pytest.fixture
def changed(workspace, write):
    """Built, and then given a further decision and citation."""
    workspace.ingest(SAMPLE / "decisions", SAMPLE / "cases.csv", SAMPLE / "citations.csv")
    workspace.build()
    workspace.ingest(write("new.txt", "Cider is admitted."), write("more.csv", "source,target\nnew,fictional-1998-1\n"))
    return workspace


def test_a_killed_ingest_stores_all_or_nothing(workspace):
    workspace.ingest(*sorted((SAMPLE / "decisions").iterdir())[:10], SAMPLE / "cases.csv")
    files = [SAMPLE / name for name in ("decisions", "citations.csv", "subjects.csv", "treaties")]
    finished, killed = kill_at_seeded_points(workspace, ["ingest", *files], 18, 0.01)
    assert rows(finished) != rows(workspace) in map(rows, killed)
    for copy in killed:
        assert rows(copy) in (rows(workspace), rows(finished))
        copy.ingest(*files)
        assert rows(copy) == rows(finished)


def test_a_killed_fetch_keeps_what_was_stored_and_resumes(workspace, service):  # noqa: F811
    workspace.fetch("cellar", A, url=service.url, pause=0)
    arguments = ["fetch", "cellar", A, B, C, "--url", service.url, "--pause", 0]
    finished, killed = kill_at_seeded_points(workspace, arguments, 14, 0.01)
    assert rows(finished) != rows(workspace) in map(rows, killed)
    for copy in killed:
        assert rows(copy) in (rows(workspace), rows(finished))
        copy.fetch("cellar", A, B, C, url=service.url, pause=0)
        assert rows(copy) == rows(finished)


def test_a_killed_build_leaves_a_whole_graph_and_finishes_next_time(changed):
    finished, killed = kill_at_seeded_points(changed, ["build"], 18, 1.5)
    before, after = (each.query(EDGES).rows() for each in (changed, finished))
    assert before != after
    for copy in killed:
        assert copy.query(EDGES).rows() in (before, after)
        assert copy.similar("fictional-2019-2", k=1)["id"].item() == "fictional-2018-1"
        copy.build()
        assert (copy.query(EDGES).rows(), rows(copy)) == (after, rows(changed))


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    mounted = subprocess.run(["mount", "-t", "tmpfs", "-o", "size=40m", "tmpfs", disk], capture_output=True)
    require(mounted.returncode == 0, "the right to mount a small disk")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_is_explained_and_loses_nothing(changed, small_disk):
    workspace = Workspace(shutil.copytree(changed.path, small_disk / "workspace"))
    stored, before = rows(workspace), workspace.query(EDGES)

    def fails(free_kb, *arguments):
        with Store.writing(workspace.path):  # clears what earlier commands replaced
            filler = small_disk / "filler"
            filler.write_bytes(bytes(shutil.disk_usage(small_disk).free - free_kb * 1024))
        done = subprocess.run(command(workspace, *arguments), capture_output=True, text=True, timeout=120)
        assert (done.returncode, "Traceback" in done.stderr, "space" in done.stderr) == (1, False, True), done.stderr
        assert rows(workspace) == stored
        assert workspace.query(EDGES).equals(before)
        filler.unlink()

    for free_kb in (0, 8):
        fails(free_kb, "ingest", SAMPLE / "treaties")
    for free_kb in (0, 60, 300, 1200):
        fails(free_kb, "build")
    workspace.build()
    changed.build()
    assert workspace.query(EDGES).equals(changed.query(EDGES))


def test_neo4j_stopped_in_mid_load_is_not_queried_and_completes(demo_copy, server, monkeypatch):
    expected, run = demo_copy.query(EDGES), neo4j_loader._Loader._run
    similarity_parts = []

    def stopping(self, cypher, **parameters):
        similarity_parts.extend([cypher] * ("CREATE (a)-[:SIMILAR_TO" in cypher))
        if len(similarity_parts) == 3:
            server.stop()
        return run(self, cypher, **parameters)

    monkeypatch.setattr(neo4j_loader._Loader, "_run", stopping)
    with pytest.raises(JurigraphError, match="No answer from Neo4j"):
        demo_copy.build(neo4j=server.uri)
    monkeypatch.undo()
    server.start()
    with pytest.raises(JurigraphError, match="unfinished"):
        demo_copy.query(EDGES)
    demo_copy.build()
    assert demo_copy.query(EDGES).equals(expected)


def test_of_two_builds_at_once_one_is_refused_and_queries_see_whole_graphs(changed):
    before, seen = changed.query(EDGES).rows(), []
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command(changed, "build"), **pipes) as build:
        next(line for line in build.stderr if "Building" in line)
        with pytest.raises(JurigraphError, match="Another command"):
            changed.build()
        while build.poll() is None:
            seen.append(changed.query(EDGES).rows())
            time.sleep(0.05)
    after = changed.query(EDGES).rows()
    assert build.returncode == 0
    assert seen[0] == before != after
    assert all(each in (before, after) for each in seen)


def test_a_newer_format_is_refused(demo_copy):
    manifest = demo_copy.path / MANIFEST
    manifest.write_text(json.dumps({**json.loads(manifest.read_text()), "format": 99}))
    with pytest.raises(JurigraphError, match="Upgrade jurigraph"):
        demo_copy.build()


def test_indexes_in_another_releases_layout_are_not_read_but_rebuilt(demo_copy, monkeypatch):
    expected = demo_copy.similar("fictional-2019-2")
    monkeypatch.setattr("jurigraph.store.DERIVED_VERSION", 99)
    with pytest.raises(JurigraphError, match="Run `jurigraph build`"):
        Workspace(demo_copy.path).similar("fictional-2019-2")
    assert "up to date" not in demo_copy.build(load=False)["outcome"]
    assert demo_copy.similar("fictional-2019-2").equals(expected)


def test_a_workspace_of_format_1_opens_whole(tmp_path):
    workspace = Workspace(shutil.copytree(Path(__file__).parent / "format-1", tmp_path / "old"))
    assert workspace.contents().counts == {"decisions": 24, "citations": 45, "treaties": 6}
    workspace.build("tfidf", encoder="trained")
    assert workspace.query(COUNT).item() == 45
    assert workspace.case("fictional-1998-1").subjects == ["Free movement of goods"]
    assert "six months" in workspace.treaty("fictional-aldermark-brevia-1996").text


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_running_query_stops_on_a_signal_and_leaves_no_crash_report(demo, tmp_path, stop):
    endless = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b WITH a + b AS c WHERE c < 0 RETURN count(c)"
    command = [sys.executable, "-m", "jurigraph", "-w", demo.path, "query", endless]
    with psutil.Popen(command, cwd=tmp_path) as process:
        try:
            while not any(
                file.path.startswith(str(demo.path)) and "/db/" in file.path for file in process.open_files()
            ):
                assert process.poll() is None
                time.sleep(0.1)
            process.send_signal(stop)
            assert process.wait(30) == -stop
        finally:
            if process.is_running():
                process.kill()
    assert list(tmp_path.iterdir()) == []
