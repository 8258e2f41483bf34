"""A workspace outlives killed commands, a second writer, and later releases."""

import json
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from jurigraph import JurigraphError, Workspace
from jurigraph.store import MANIFEST, Store

COUNT = "MATCH (:Case)-[r:CITES]->() RETURN count(r) AS n"


def test_a_killed_build_leaves_a_whole_graph_and_finishes_next_time(demo_copy, write):
    before = demo_copy.query(COUNT).item()
    demo_copy.ingest(write("more.csv", "source,target\nfictional-2021-1,fictional-1998-1\n"))
    chance = random.Random(0)
    for _ in range(3):
        command = [sys.executable, "-m", "jurigraph", "-w", demo_copy.path, "build"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as build:
            next((line for line in build.stderr if "graph" in line), None)
            time.sleep(chance.uniform(0, 2))
            build.kill()
        assert Workspace(demo_copy.path).query(COUNT).item() in (before, before + 1)
    demo_copy.build()
    assert demo_copy.query(COUNT).item() == before + 1


def test_a_second_writer_is_refused_while_readers_go_on(demo_copy):
    with Store.writing(demo_copy.path):
        with pytest.raises(JurigraphError, match="Another command"):
            demo_copy.build()
        assert demo_copy.query(COUNT).item() > 0


def test_a_newer_format_is_refused(demo_copy):
    manifest = demo_copy.path / MANIFEST
    manifest.write_text(json.dumps({**json.loads(manifest.read_text()), "format": 99}))
    with pytest.raises(JurigraphError, match="Upgrade jurigraph"):
        demo_copy.build()


def test_a_workspace_of_format_1_opens_whole(tmp_path):
    workspace = Workspace(shutil.copytree(Path(__file__).parent / "format-1", tmp_path / "old"))
    assert workspace.contents().counts == {"decisions": 24, "citations": 45, "treaties": 6}
    workspace.build("tfidf", encoder="trained")
    assert workspace.query(COUNT).item() == 45
    assert workspace.case("fictional-1998-1").subjects == ["Free movement of goods"]
    assert "six months" in workspace.treaty("fictional-aldermark-brevia-1996").text
