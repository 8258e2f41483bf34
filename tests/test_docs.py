import re
import shlex
from pathlib import Path

import click
from conftest import cli
from rendering import treaty_lines, write_docx, write_pdf

import jurigraph
from jurigraph.cli import main
from jurigraph.options import DEFAULT_ENCODER
from jurigraph.sample import SAMPLE

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text() for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


def test_every_command_and_query_is_documented():
    for name, command in main.commands.items():
        for full in [f"{name} {inner}" for inner in getattr(command, "commands", ())] or [name]:
            assert f"`{full}" in PAGES[ROOT / "docs/cli.md"]
    assert all(f"`{name}`" in PAGES[ROOT / "docs/graph.md"] for name in jurigraph.named_queries()["name"])


def command_lines(text):
    lines = re.findall(r"^jurigraph (.*?)(?= > |$)", text.replace("\\\n", ""), re.M)
    return [shlex.split(line, comments=True) for line in lines if line.split()[0] in ("-w", *main.commands)]


def test_every_command_line_in_the_docs_parses():
    lines = command_lines("\n".join(PAGES.values()))
    assert len(lines) > 20
    for line in lines:
        command, arguments = main, line[2:] if line[0] == "-w" else line
        while isinstance(command, click.Group):
            command = command.commands[arguments.pop(0)]
        command.make_context(command.name, arguments)


def test_the_command_lines_in_the_docs_run(demo_copy, data, monkeypatch, tmp_path, write):
    """On the demo, with its files for theirs. Those that need a server or minutes of training have their own tests."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JURIGRAPH_WORKSPACE", str(demo_copy.path))
    model, signed = (list(treaty_lines(path)) for path in sorted((SAMPLE / "treaties").iterdir())[:2])
    sample = write("sample.csv", "id\nfictional-2019-2\nfictional-2017-1\n")
    stand_ins = {
        "model.docx": write_docx(tmp_path / "model.docx", model),
        "signed.pdf": write_pdf(tmp_path / "signed.pdf", signed),
        "agreement.pdf": data / "treaties/files/AANZFTA.pdf",
        "draft.docx": write_docx(tmp_path / "draft.docx", [(SAMPLE / "draft.txt").read_text()]),
        "texts": SAMPLE / "decisions",
        **{name: SAMPLE / name for name in ("cases.csv", "citations.csv", "subjects.csv")},
        "all_cases_citations.csv": SAMPLE / "citations.csv",
        "sample.csv": sample,
        "sampled_cases.csv": sample,
        "62012CJ0131": "fictional-2019-2",
        "62016CJ0210": "fictional-2021-1",
        "country=DEU": "country=XAL",
    }
    ran = 0
    for line in command_lines("\n".join(PAGES.values())):
        arguments = line[2:] if line[0] == "-w" else line
        if not {"fetch", "serve", "train", "my-model", "--scheduler"} & set(arguments):
            if "transformer" in arguments:  # the demo is set to work offline
                arguments += ["--encoder", DEFAULT_ENCODER]
            result = cli(*(stand_ins.get(argument.rpartition("/")[2], argument) for argument in arguments))
            assert result.exit_code == 0, (line, result.output)
            ran += 1
    assert ran > 25


def test_the_python_example_runs(demo_copy, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    demo_copy.path.rename("jurigraph-demo")
    scope = {}
    exec(re.search(r"```python\n(.*?)```", PAGES[ROOT / "docs/python.md"], re.S)[1], scope)
    assert scope["ws"].contents().counts["decisions"] == 24


def test_links_lead_somewhere():
    for path, text in PAGES.items():
        assert [link for link in re.findall(r"\]\((?!http)([^)#]+)", text) if not (path.parent / link).exists()] == []
