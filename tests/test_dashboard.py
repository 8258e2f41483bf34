"""Each page, walked in a real browser; and who may talk to the server."""

import io
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import docx
import pytest
import requests
import waitress
from conftest import require
from playwright.sync_api import expect, sync_playwright

from jurigraph import Workspace, compare
from jurigraph.dashboard.server import create_app
from jurigraph.sample import SAMPLE

CASE, BREVIA, CORVANIA = "fictional-2019-2", "fictional-aldermark-brevia-1996", "fictional-aldermark-corvania-2004"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def address(demo):
    server = waitress.create_server(create_app(demo), host="127.0.0.1", port=0, threads=8)
    threading.Thread(target=server.run, daemon=True).start()
    return f"http://127.0.0.1:{server.effective_port}"


@pytest.fixture(scope="module")
def browser():
    require(shutil.which("chromium"), "Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, address):
    page = browser.new_page(base_url=address)
    problems = []
    page.on("pageerror", problems.append)
    page.on(
        "request", lambda request: request.url.startswith((address, "data:", "blob:")) or problems.append(request.url)
    )
    yield page
    page.close()
    assert problems == []


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path().read_bytes()


def test_search_leads_to_a_case_and_the_graph_leads_on(page):
    page.goto("/")
    page.get_by_label("Search").fill("untick a box")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Consumer League").click()
    expect(page.locator(".prose")).to_contain_text("online lottery")
    expect(page.locator("#similar blockquote").first).to_contain_text("Information is personal")
    page.get_by_label("Method").select_option("ngram")
    page.wait_for_url("**method=ngram")
    page.locator(".network a.both circle").first.click()
    expect(page.locator("h1")).to_contain_text("Brightpath")


def test_precedents_for_a_pasted_and_an_uploaded_draft(page):
    page.goto("/precedents")
    page.get_by_label("Paste a draft").fill("The right to paid annual leave cannot lapse, as fictional-2010-1 held.")
    page.get_by_role("button", name="Recommend").click()
    expect(page.locator(".results li", has_text="Pell Carrow")).to_contain_text("already cited")
    page.get_by_label("Or upload").set_input_files(SAMPLE / "draft.txt")
    page.get_by_role("button", name="Recommend").click()
    expect(page.locator(".results li").first).to_contain_text("Lucky Star")


def test_study_draws_shows_its_cypher_and_downloads(page):
    page.goto("/study")
    page.get_by_label("Subject").select_option("Employment")
    expect(page.locator(".network")).to_have_count(2)
    expect(page.locator(".js-plotly-plot")).to_have_count(5)
    card = page.locator("#overlap")
    card.get_by_text("Cypher").click()
    expect(card.locator("pre")).to_contain_text('"Employment"')
    assert b"Employment" in downloaded(page, card.get_by_role("link", name="CSV"))
    assert b"<svg" in downloaded(page, card.get_by_role("button", name="SVG"))
    assert downloaded(page, card.get_by_role("button", name="PNG")).startswith(b"\x89PNG")


def test_compare_a_stored_treaty_with_an_upload_and_filter(page):
    page.goto("/?q=brevia")
    page.get_by_role("link", name="Aldermark - Brevia").click()
    page.get_by_role("link", name="Compare with another").click()
    page.get_by_label("Upload treaty B").set_input_files(SAMPLE / f"treaties/{CORVANIA}.xml")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".issues tr", has_text="six months")).to_contain_text("Differs")
    page.get_by_label("Show").select_option("quantity")
    expect(page.locator(".issues")).to_have_count(0)
    expect(page.locator("mark.relevant")).to_contain_text(["six months", "three months"])
    assert b"Treaty comparison" in downloaded(page, page.get_by_role("link", name="Printable report"))


def test_two_uploaded_drafts_show_every_change_and_give_a_redline(page):
    files = [Path(__file__).parent / f"cases/drafts/{name}.docx" for name in ("ours", "theirs")]
    page.goto("/compare")
    for side, file in zip("AB", files, strict=True):
        page.get_by_label(f"Upload treaty {side}").set_input_files(file)
    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".pair:visible")).to_have_count(compare(*files).changes.height)
    expect(page.locator("mark", has_text="Wishing")).to_be_visible()
    redline = docx.Document(io.BytesIO(downloaded(page, page.get_by_role("link", name="Word redline"))))
    assert any("only one text names the State" in comment.text for comment in redline.comments)


def test_clauses_over_time_and_by_country(page):
    page.goto("/clauses?category=Expropriation")
    page.get_by_label("Country").select_option("XAL")
    expect(page.locator(".js-plotly-plot")).to_have_count(3)
    page.get_by_role("link", name="who took it up").first.click()
    expect(page.locator("#origin tr").nth(1)).to_contain_text("Brevia")


def test_the_console_runs_examples_draws_and_refuses_writes(page):
    page.goto("/cypher")
    page.get_by_role("button", name="Show as graph").click()
    expect(page.locator("#answer .network circle").first).to_be_visible()
    page.get_by_role("link", name="landmarks").click()
    page.get_by_role("button", name="Show as table").click()
    expect(page.locator("#answer")).to_contain_text("Ilsa Brandt")
    page.get_by_label("Query").fill("MATCH (n) DETACH DELETE n")
    page.get_by_role("button", name="Show as table").click()
    expect(page.get_by_role("alert")).to_contain_text("read-only")


def test_eight_users_at_once(address):
    paths = ["/?q=worker", f"/case?id={CASE}", f"/precedents?id={CASE}", "/chart/ranks", "/clauses"]
    paths += [f"/compare?a={BREVIA}&b={CORVANIA}", "/cypher?q=MATCH (n) RETURN n", "/study?subject=Employment"]
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda path: requests.get(address + path).status_code, paths * 4)) == {200}


def test_foreign_hosts_and_origins_are_refused(demo):
    client = create_app(demo).test_client()
    assert client.get("/").status_code == 200
    for headers in (
        {"Host": "other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert client.get("/", headers=headers).status_code == 403


def test_a_token_guards_every_page(demo):
    client = create_app(demo, token="sixteen-letters-long").test_client()
    assert [
        client.get(path).status_code for path in ("/", "/?token=wrong", "/?token=sixteen-letters-long", "/study")
    ] == [401, 401, 302, 200]


def test_addresses_never_name_files_on_the_server(demo, write):
    client, secret = create_app(demo).test_client(), write("secret.txt", "RETURN 'hidden' AS word")
    for path in (
        f"/case?id={secret}",
        f"/precedents?id={secret}",
        f"/compare?a={secret}&b={secret}",
        f"/cypher?q={secret}",
    ):
        assert "hidden<" not in client.get(path).text
        assert 'role="alert"' in client.get(path).text
    table = write("secret.csv", "id\nhidden-name\n")
    query = {"q": "// $cases (cases): any\nRETURN $cases AS x", "parameters": f"cases={table}"}
    assert "hidden-name" not in client.get("/cypher", query_string=query).text


def test_uploads_are_limited_and_errors_name_the_users_file(demo):
    client = create_app(demo).test_client()
    assert client.post("/precedents", data={"file": (io.BytesIO(b"x" * (21 << 20)), "big.txt")}).status_code == 413
    assert (
        ">scan.pdf: the PDF is cut short"
        in client.post("/precedents", data={"file": (io.BytesIO(b"x"), "scan.pdf")}).text
    )


def test_a_rebuild_is_picked_up_and_text_stays_text(demo_copy, write):
    client = create_app(Workspace(demo_copy.path)).test_client()
    before = client.get("/chart/overlap?csv").text
    demo_copy.ingest(
        write("new.txt", "A <img src=x> cider rule."),
        write("new.csv", f"id,name,cites\nnew,<script>x</script>,{CASE}\n"),
    )
    demo_copy.build()
    assert client.get("/chart/overlap?csv").text != before
    shown = client.get("/case?id=new").text
    assert "&lt;img src=x&gt;" in shown
    assert "<script>x" not in shown


def test_the_dashboard_runs_over_neo4j(demo_copy, server):
    demo_copy.build(neo4j=server.uri)
    client = create_app(demo_copy).test_client()
    assert "Ilsa Brandt" in client.get("/cypher?q=MATCH (c:Case) RETURN c.name").text
    assert client.get("/chart/overlap").json["data"]


def test_serve_answers_and_stops_on_an_interrupt(demo):
    command = [sys.executable, "-m", "jurigraph", "-w", demo.path, "serve", "--port", "0"]
    allow_interrupts = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=allow_interrupts) as process:
        try:
            assert requests.get(process.stderr.readline().split()[-1] + "chart/overlap").json()["data"]
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0
        finally:
            process.kill()
