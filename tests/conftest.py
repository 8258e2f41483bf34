import json
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings
from neo4j_server import PASSWORD, Neo4jServer

import jurigraph
from jurigraph.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
for name in ("NEO4J_URI", "NEO4J_DATABASE", "NEO4J_USERNAME", "JURIGRAPH_WORKSPACE"):
    os.environ.pop(name, None)
os.environ["NEO4J_PASSWORD"] = PASSWORD


def require(available, what):
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="session")
def data():
    require(os.environ.get("JURIGRAPH_TEST_DATA"), "the real data: set JURIGRAPH_TEST_DATA")
    return Path(os.environ["JURIGRAPH_TEST_DATA"])


@pytest.fixture(scope="session")
def has_java():
    require(shutil.which("java") and shutil.which("mvn"), "Java and Maven, for a real Neo4j")


@pytest.fixture(scope="session")
def neo4j_process(has_java, tmp_path_factory):
    server = Neo4jServer(tmp_path_factory.mktemp("neo4j")).start()
    yield server
    server.stop()


@pytest.fixture
def server(neo4j_process):
    neo4j_process.wipe()
    return neo4j_process


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """Shared: do not change it."""
    return jurigraph.demo(tmp_path_factory.mktemp("demo"))


@pytest.fixture
def demo_copy(demo, tmp_path):
    return jurigraph.Workspace(shutil.copytree(demo.path, tmp_path / "copy"))


@pytest.fixture
def workspace(tmp_path):
    return jurigraph.Workspace(tmp_path / "workspace")


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


def cli(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


def cli_json(*arguments):
    result = cli(*arguments, "--format", "json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)
