from datetime import date

import polars as pl
import pytest
from conftest import cli
from hypothesis import given
from hypothesis import strategies as st

from jurigraph import JurigraphError
from jurigraph.caselaw import CaseLaw
from jurigraph.ingest.dates import parse_date, parse_dates
from jurigraph.store import MANIFEST, Store

A, B, C = "62012CJ0131", "62001CJ0101", "62005CO0326(01)"
LINKS = [(B, C), (A, B)]


def law(workspace):
    return CaseLaw(Store.open(workspace.path))


def links(workspace):
    return law(workspace).citations.select("source", "target").rows()


@pytest.mark.parametrize(
    "content",
    [
        f"source,target\n{A},{B}\n{B},{C}\n",
        f"Source;TARGET\r\n{A};{B}\r\n;\r\n\r\n{B};{C}",
        f'Citations, as of May\n\n"target"\t"source"\n{B}\t{A}\n{C}\t{B}\n',
        f"sep=;\nsource ; target;\n {A.lower()} ;CELEX:{B};\n{B};{C};\n{B};{C};\n",
        f"citing_celex|cited_celex\n{A}|{B}\nciting_celex|cited_celex\n{B}|{C}\n",
        f"source,target\n{A},{B}\n{B},{C}\n".encode("utf-16"),
        f"source,target,note\n{A},{B},é\n{B},{C},\n".encode("cp1252"),
        f"source,target\n{A},{B}\n{B},{C}\n".encode("utf-8-sig"),
        f"celex,citing,cited_by\n{B},{C};31995L0046,{A}\n",
    ],
)
def test_citations_as_people_save_them(workspace, write, content):
    workspace.ingest(write("links.csv", content))
    assert links(workspace) == LINKS


@pytest.mark.parametrize(("suffix", "writer"), [("xlsx", "excel"), ("parquet", "parquet"), ("jsonl", "ndjson")])
def test_other_table_formats(workspace, tmp_path, suffix, writer):
    table = pl.DataFrame({"celex": [A], "date": [date(2014, 5, 13)], "name": ["Google Spain"]})
    getattr(table, f"write_{writer}")(tmp_path / f"cases.{suffix}")
    workspace.ingest(tmp_path / f"cases.{suffix}")
    assert law(workspace).cases.select("id", "date", "name").rows() == table.rows()


def test_summary_says_what_was_left_out(workspace, write):
    rows = f"source,target\n{A},{A}\n{A},61978CJ148\n{A},61195CJ0251\n{A},{B}\n{A},{B}\n{A},\n"
    french = "La Cour rejette le recours et condamne la requérante aux dépens de la présente procédure."
    report = workspace.ingest(write("links.csv", rows), write("arret.txt", french))
    assert report.count("citations", "left out: self-citation") == 1
    assert report.count("citations", "left out: malformed id") == 2
    assert report.count("citations", "left out: missing id") == 1
    assert report.count("citations", "merged") == 1
    assert report.count("decisions", "in another language") == 1
    assert links(workspace) == [(A, B)]


def test_ingesting_again_changes_nothing_and_a_changed_file_replaces(workspace, write):
    files = write(f"texts/full_text_{A}.txt", "The first text."), write("links.csv", f"source,target\n{A},{B}\n")
    workspace.ingest(*files)
    before = (workspace.path / MANIFEST).read_text()
    assert workspace.ingest(*files).count("decisions", "unchanged") == 1
    assert (workspace.path / MANIFEST).read_text() == before
    files = write(f"texts/full_text_{A}.txt", "The second text."), write("links.csv", f"source,target\n{A},{C}\n")
    assert workspace.ingest(*files).count("decisions", "replaced") == 1
    assert links(workspace) == [(A, C)]
    assert workspace._snapshot().text(A) == "The second text."


def test_one_bad_file_is_named_and_stops_no_other(workspace, write):
    write("in/good.txt", "A text that is fine.")
    write("in/empty.txt", "")
    folder = write("in/odd.csv", "x,y\n1,2\n").parent
    result = cli("-w", workspace.path, "ingest", folder, "nowhere.csv")
    assert result.exit_code == 1
    assert all(name in result.stderr for name in ("empty.txt", "odd.csv", "nowhere.csv"))
    assert law(workspace).cases["id"].to_list() == ["good"]


def test_a_namesake_never_overwrites_another_decision(workspace, write):
    workspace.ingest(write("2019/1.txt", "The appeal is allowed."))
    with pytest.raises(JurigraphError, match="belongs to"):
        workspace.ingest(write("2020/1.txt", "The appeal is dismissed."))
    assert workspace._snapshot().text("1") == "The appeal is allowed."


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"source,target,method\n{A},{B},mine\n", "no rank column"),
        (f"source,target,method,rank\n{A},{B},mine,0\n", "row 2 has the rank '0'"),
        (f"id,date\n{A},01/02/2014\n", "ambiguous"),
        (f"id,date\n{A},2014-02-30\n", "not a date"),
        (f"id,name\n{A},Smith, Jones\n", "more cells than the header"),
        (f'id,name\n{A},"Smith\n{B},Jones\n', "quotation mark"),
        ("source,target\n", "no rows"),
    ],
)
def test_unclear_tables_are_refused_with_the_cause(workspace, write, content, cause):
    with pytest.raises(JurigraphError, match=f"table.csv: .*{cause}"):
        workspace.ingest(write("table.csv", content))


def test_tables_may_name_cases_by_ecli_and_later_metadata_fills_in(workspace, write):
    workspace.ingest(
        write("one.csv", f"celex,ecli,name\n{A},ECLI:EU:C:2014:317,Old\n"),
        write("two.csv", "ecli,name,date\nEU:C:2014:317,New,13 May 2014\n"),
        write("links.csv", f"source,target\necli:eu:c:2014:317,{B}\n"),
    )
    assert links(workspace) == [(A, B)]
    assert law(workspace).cases.filter(id=A).select("name", "year").rows() == [("New", 2014)]
    assert law(workspace).cases.height == 2


def test_remove_takes_out_a_document_or_a_table(workspace, write):
    table = write("links.csv", f"source,target\n{A},{B}\n")
    workspace.ingest(write("one.txt", "The first."), write("two.txt", "The second."), table)
    workspace.remove("one", table)
    assert law(workspace).cases["id"].to_list() == ["two"]


@given(
    st.dates(date(1950, 1, 1), date(2050, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d 00:00:00", "%d.%m.%Y", "%d %B %Y", "%b %d, %Y", "%d-%b-%Y", "%Y%m%d"]),
)
def test_dates_round_trip(day, form):
    assert parse_date(day.strftime(form)) == day


def test_a_column_settles_the_order_of_day_and_month():
    assert parse_dates(["6/30/2016", "1/2/2016"])["1/2/2016"] == date(2016, 1, 2)
    assert parse_dates(["30/6/2016", "1/2/2016"])["1/2/2016"] == date(2016, 2, 1)
