"""Installs jurigraph into a clean environment outside the checkout, and runs `demo`, `compare` and `serve` there.

The environment gets wheels only, as on a machine with no compiler, and so no gensim.
Usage: python .ci/check_install.py [SOURCE...]. By default a wheel is built; a SOURCE is a wheel or a git URL.
"""

import json
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
PYTHON = "python" + (CHECKOUT / ".python-version").read_text().strip()
PAGES = ("", "case?id=fictional-2019-2", "chart/overlap", "static/style.css", "plotly.js")


def check(folder: Path, source: str | None) -> None:
    def run(program: str, *arguments: object) -> str:
        command = [str(part) for part in (folder / "venv/bin" / program, *arguments)]
        return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout

    subprocess.run([PYTHON, "-m", "venv", folder / "venv"], cwd=CHECKOUT, check=True)  # pyenv looks in the checkout
    if not source:
        run("pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, CHECKOUT)
        source = str(next(folder.glob("*.whl")))
    pins = CHECKOUT / "constraints.txt"
    run("pip", "install", "--quiet", "--no-compile", "--only-binary", ":all:", "--constraint", pins, source)
    assert not {"torch", "gensim"} & set(run("pip", "list").split())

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
