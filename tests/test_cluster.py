"""`build --scheduler`, on a real Dask scheduler and two worker processes on loopback."""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest
from courts import write_court
from distributed import Client, WorkerPlugin
from neo4j_server import free_port

from jurigraph import JurigraphError, Workspace
from jurigraph.options import DEFAULT_METHODS
from jurigraph.sample import SAMPLE

EDGES = """MATCH (a)-[r:SIMILAR_TO|DIFFERS_FROM]->(b)
RETURN a.id AS a, b.id AS b, r.method AS method, r.rank AS rank, r.score AS score ORDER BY a, b, method"""
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def dask(tmp_path):
    """Starts a process of the cluster."""
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        yield start


@pytest.fixture
def address(dask):
    dask("scheduler", "--port", str(port := free_port()))
    return f"tcp://127.0.0.1:{port}"


def test_a_cluster_gives_the_local_edges_even_when_a_worker_is_killed(
    data, dask, address, server, tmp_path, monkeypatch
):
    monkeypatch.setattr("jurigraph.embeddings.ranking.rows_per_block", lambda columns: 16)
    workers = [dask("worker", address, "--no-nanny", "--nthreads", "1", "--name", name) for name in "ab"]
    local, remote = Workspace(tmp_path / "local"), Workspace(tmp_path / "remote", server.uri)
    for workspace in (local, remote):
        workspace.ingest(write_court(tmp_path / "court"), SAMPLE / "treaties")
    options = {"methods": [*DEFAULT_METHODS, "wmd"], "cases": ["d100", "d200"]}

    class Doomed(WorkerPlugin):
        """Worker `a` dies as it starts a block, with finished ones that it has not handed over."""

        def setup(self, worker):
            self.worker = worker

        def transition(self, key, start, finish, **details):
            if finish == "executing" and self.worker.name == "a" and self.worker.state.executed_count >= 5:
                os.kill(os.getpid(), signal.SIGKILL)

    with Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=60)
        client.register_plugin(Doomed())
        remote.build(scheduler=address, **options)
        assert [worker.poll() for worker in workers] == [-signal.SIGKILL, None]
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 50
    local.build(**options)
    edges = local.query(EDGES)
    assert edges["method"].n_unique() == len(DEFAULT_METHODS) + 2
    assert remote.query(EDGES).equals(edges)


def test_no_scheduler_and_no_workers_are_explained(address, demo_copy, monkeypatch):
    with Client(address, set_as_default=False):
        monkeypatch.setattr("jurigraph.cluster._PATIENCE", 2)
    with pytest.raises(JurigraphError, match="has no workers"):
        demo_copy.build(scheduler=address)
    with pytest.raises(JurigraphError, match="No Dask scheduler answers"):
        demo_copy.build(scheduler=f"tcp://127.0.0.1:{free_port()}")
