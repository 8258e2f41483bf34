import subprocess
import sys

from conftest import cli, cli_json


def test_demo_runs_and_refuses_a_workspace_with_other_data(demo_copy, write):
    result = cli("-w", demo_copy.path, "demo")
    assert result.exit_code == 0
    assert "fictional" in result.stdout
    demo_copy.ingest(write("real.txt", "A real decision."))
    assert "holds other data" in cli("-w", demo_copy.path, "demo").stderr


def test_build_skips_what_is_up_to_date(demo_copy):
    assert {row["outcome"] for row in cli_json("-w", demo_copy.path, "build")} <= {
        "up to date",
        "too few citations to learn from, so it ranks by text alone",
    }


def test_stale_lists_are_left_out_of_a_new_graph(demo_copy, write):
    demo_copy.ingest(write("new.txt", "Cider is admitted to the market."))
    demo_copy.build("tfidf")
    assert demo_copy.query("overlap")["method"].to_list() == ["tfidf"]


def test_query_takes_parameters_files_and_lists_its_names(demo, write):
    rows = cli_json("-w", demo.path, "query", "overlap", "-p", "subject=employment", "-p", "method=bm25")
    assert [(row["method"], row["subject"], row["cases"]) for row in rows] == [("bm25", "Employment", 9)]
    file = write("mine.cypher", "MATCH (c:Case) WHERE c.year > $year RETURN c.id AS id;")
    assert cli_json("-w", demo.path, "query", file, "-p", "year=2020") == [{"id": "fictional-2021-1"}]
    assert "overlap" in [row["name"] for row in cli_json("query")]


def test_csv_cells_stay_text(demo):
    result = cli("-w", demo.path, "query", "RETURN '=1+1' AS text, -1 AS number", "--format", "csv")
    assert result.stdout == "text,number\n'=1+1,-1\n"


def test_an_empty_workspace_is_explained_and_not_created(tmp_path):
    result = cli("-w", tmp_path / "typo", "build")
    assert result.exit_code == 1
    assert "jurigraph ingest" in result.stderr
    assert not (tmp_path / "typo").exists()


def test_help_imports_no_heavy_library():
    code = "import sys, jurigraph.cli; print(sorted({'polars', 'numpy', 'jpype'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_a_case_is_looked_up_without_the_graph(demo):
    code = "import sys; from jurigraph.cli import main; main(standalone_mode=False); assert 'jpype' not in sys.modules"
    for command in ("case", "similar", "recommend", "search"):
        arguments = [sys.executable, "-c", code, "-w", demo.path, command, "fictional-2019-2"]
        assert "fictional-20" in subprocess.check_output(arguments, text=True)
    links = cli_json("-w", demo.path, "case", "fictional-2018-1")
    linked = demo.query("neighbourhood", case="fictional-2018-1")
    for link, column in (("cites", "cited"), ("cited by", "citing")):
        assert {row["id"] for row in links if row["link"] == link} == set(linked.filter(column)["id"]) != set()
