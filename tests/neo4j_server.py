"""A real Neo4j on loopback, from Maven's artifacts."""

import os
import socket
import subprocess
import time
from pathlib import Path

import neo4j

VERSION = "5.26.30"
PASSWORD = "test-password"
OPENS = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")]
POM = f"""<project><modelVersion>4.0.0</modelVersion><groupId>test</groupId><artifactId>neo4j</artifactId>
<version>1</version><dependencies><dependency><groupId>org.neo4j</groupId><artifactId>neo4j</artifactId>
<version>{VERSION}</version></dependency></dependencies></project>"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def java():
    cache = Path(__file__).parents[1] / ".cache" / f"neo4j-{VERSION}"
    if not (cache / "done").exists():
        cache.mkdir(parents=True, exist_ok=True)
        (cache / "pom.xml").write_text(POM)
        copy = ["mvn", "-q", "-B", "dependency:copy-dependencies", "-DoutputDirectory=lib"]
        subprocess.run(copy, cwd=cache, check=True)
        (cache / "done").touch()
    return ["java", "-Xmx3g", "-cp", f"{cache}/lib/*", *OPENS]


class Neo4jServer:
    def __init__(self, home):
        self.home = home
        port = free_port()
        self.uri = f"bolt://127.0.0.1:{port}"
        (home / "conf").mkdir(parents=True)
        (home / "conf/neo4j.conf").write_text(
            f"server.bolt.enabled=true\nserver.bolt.listen_address=127.0.0.1:{port}\nserver.http.enabled=false\n"
            "dbms.usage_report.enabled=false\nserver.memory.pagecache.size=1g\ndb.tx_log.preallocate=false\n"
        )
        self.admin("dbms", "set-initial-password", PASSWORD)

    def admin(self, *arguments):
        environment = {**os.environ, "NEO4J_HOME": str(self.home), "NEO4J_CONF": str(self.home / "conf")}
        command = [*java(), "org.neo4j.cli.AdminTool", *map(str, arguments)]
        done = subprocess.run(command, env=environment, cwd=self.home, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    def start(self):
        command = [*java(), "org.neo4j.server.CommunityEntryPoint", f"--home-dir={self.home}"]
        command += [f"--config-dir={self.home}/conf", "--console-mode"]
        with (self.home / "console.log").open("w") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log)
        for _ in range(240):
            try:
                self.run("MATCH (n) RETURN n LIMIT 1")
                return self
            except neo4j.exceptions.DriverError, neo4j.exceptions.Neo4jError:
                assert self.process.poll() is None, (self.home / "console.log").read_text()
                time.sleep(0.5)
        raise TimeoutError("Neo4j did not start")

    def stop(self):
        self.process.kill()
        self.process.wait()

    def run(self, cypher, **parameters):
        with neo4j.GraphDatabase.driver(self.uri, auth=("neo4j", PASSWORD)) as driver, driver.session() as session:
            return session.run(cypher, parameters).data()

    def wipe(self):
        self.run("MATCH ()-[r]->() CALL (r) { DELETE r } IN TRANSACTIONS OF 20000 ROWS")
        self.run("MATCH (n) CALL (n) { DELETE n } IN TRANSACTIONS OF 20000 ROWS")
