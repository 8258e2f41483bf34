import re
import shlex
from pathlib import Path

import click

import jurigraph
from jurigraph.cli import main

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text() for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]}


def test_every_command_and_query_is_documented():
    for name, command in main.commands.items():
        for full in [f"{name} {inner}" for inner in getattr(command, "commands", ())] or [name]:
            assert f"`{full}" in PAGES[ROOT / "docs/cli.md"]
    assert all(f"`{name}`" in PAGES[ROOT / "docs/graph.md"] for name in jurigraph.named_queries()["name"])


def test_every_command_line_in_the_docs_parses():
    lines = [
        line
        for text in PAGES.values()
        for line in re.findall(r"^jurigraph .*?(?= > |$)", text.replace("\\\n", ""), re.M)
    ]
    lines = [line for line in lines if re.match(rf"jurigraph (?:-w|{'|'.join(main.commands)})", line)]
    assert len(lines) > 20
    for line in lines:
        command, arguments = main, re.sub(r"-w \S+", "", line).partition(" ")[2]
        arguments = shlex.split(arguments, comments=True)
        while isinstance(command, click.Group):
            command = command.commands[arguments.pop(0)]
        command.make_context(command.name, arguments)


def test_the_python_example_runs(demo_copy, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    demo_copy.path.rename("jurigraph-demo")
    scope = {}
    exec(re.search(r"```python\n(.*?)```", PAGES[ROOT / "docs/python.md"], re.S)[1], scope)
    assert scope["ws"].contents().counts["decisions"] == 24


def test_links_lead_somewhere():
    for path, text in PAGES.items():
        assert [link for link in re.findall(r"\]\((?!http)([^)#]+)", text) if not (path.parent / link).exists()] == []
