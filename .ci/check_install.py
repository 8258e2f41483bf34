"""Installs jurigraph into a clean environment outside the checkout, and runs `demo`, `compare` and `serve` there.

Usage: python .ci/check_install.py [SOURCE...]. By default a wheel is built; a SOURCE is a wheel or a git URL.
"""

import json
import subprocess
import sys
import tempfile
import urllib.request
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
PAGES = ("", "case?id=fictional-2019-2", "chart/overlap", "static/style.css", "plotly.js")


def check(folder: Path, source: str | None) -> None:
    def run(program: str, *arguments: object) -> str:
        command = [str(part) for part in (folder / "venv/bin" / program, *arguments)]
        return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout

    venv.create(folder / "venv", with_pip=True)
    if not source:
        run("pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, CHECKOUT)
        source = str(next(folder.glob("*.whl")))
    run("pip", "install", "--quiet", "--no-compile", "--constraint", CHECKOUT / "constraints.txt", source)
    assert "torch" not in run("pip", "list")

    assert "fictional-2018-1" in run("jurigraph", "demo")
    treaties = sorted(folder.glob("venv/lib/*/site-packages/jurigraph/sample/treaties/*.xml"))[:2]
    assert "relevant" in {
        row["label"] for row in json.loads(run("jurigraph", "compare", *treaties, "--format", "json"))
    }
    serve = [folder / "venv/bin/jurigraph", "-w", "jurigraph-demo", "serve", "--port", "0"]
    with subprocess.Popen(serve, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
        try:
            address, direct = server.stderr.readline().split()[-1], urllib.request.ProxyHandler({})
            assert all(urllib.request.build_opener(direct).open(address + page, timeout=120).read() for page in PAGES)
        finally:
            server.kill()
    print(f"{Path(source).name}: demo, compare and serve work")


for each in sys.argv[1:] or [None]:
    with tempfile.TemporaryDirectory() as scratch:
        check(Path(scratch), each)
