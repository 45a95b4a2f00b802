"""The page of `timereader audit --html`, in Chromium."""

import json
import os
import shutil

import pytest
from click.testing import CliRunner

from timereader._cli.main import main

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
needs_browser = pytest.mark.skipif(not (BROWSER or os.environ.get("CI")), reason="install Chromium")
MARKUP = '</script></title></select><img src=x onerror="document.title=1"><script>document.title=1</script>&amp;'
WRONG = {"start": "2026-06-18T19:00:00"}


def chat(said, tool, arguments, **fields):
    messages = [
        {"role": "user", "content": said},
        {"role": "assistant", "tool_calls": [{"name": tool, "arguments": arguments}]},
    ]
    return {"now": "2026-06-10T10:00:00+02:00", "zone": "Europe/Berlin", "messages": messages, **fields}


LOG = [
    chat("A table tomorrow at 7pm", "book", WRONG, id="late"),
    chat("A table tomorrow at 7", "book", {"start": "2026-06-11T19:00:00"}),
    chat("A table tomorrow at 7pm", "book", {"start": "2026-06-11T19:00:00"}),
    chat(f"Remind me tomorrow at 7pm. {MARKUP} \ud83d", f"add{MARKUP}", WRONG | {"note": MARKUP}, id=MARKUP),
    {MARKUP: 1},
]


def audit(log, page):
    log.write_text("\n".join(map(json.dumps, LOG)))
    return CliRunner().invoke(main, ["audit", str(log), "--html", str(page)])


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """The page, and every request and error that opening it caused."""
    from playwright.sync_api import sync_playwright

    folder, happened = tmp_path_factory.mktemp("audit"), []
    assert audit(folder / "log", folder / "page.html").exit_code == 1
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=BROWSER).new_page(offline=True)
        page.on("request", lambda request: happened.append(request.url.rpartition("/")[2]))
        page.on("console", lambda message: happened.append(message.text))
        page.on("pageerror", lambda error: happened.append(error))
        page.goto((folder / "page.html").as_uri())
        yield page, happened


@pytest.fixture
def page(opened):
    yield opened[0]
    for select in opened[0].locator("select").all():
        select.select_option("")


@needs_browser
def test_the_totals_come_first_and_nothing_is_fetched(opened):
    page, happened = opened
    assert happened == ["page.html"]
    assert page.locator("h1").inner_text() == "4 calls in 4 conversations"
    assert page.locator(".totals .refuse strong, .totals .ask strong").all_inner_texts() == ["2", "1"]
    assert page.locator("h1").bounding_box()["y"] < page.locator("article").first.bounding_box()["y"]
    assert "1 line could not be read" in page.locator("header").inner_text()


@needs_browser
def test_holds_are_filtered_by_tool_rule_and_certainty(page):
    def shown():
        places = page.locator("article:visible .place").all_inner_texts()
        assert page.locator("output").inner_text() == f"{len(places)} shown"
        return [int(place.split()[1].strip(",")) for place in places]

    assert shown() == [1, 2, 4]
    page.get_by_label("Certainty").select_option("sure")
    assert shown() == [1, 4]
    page.get_by_label("Tool").select_option("book")
    assert shown() == [1]
    page.get_by_label("Rule").select_option(page.locator("article.ask").get_attribute("data-rule"))
    assert shown() == []
    page.get_by_label("Certainty").select_option("")
    assert shown() == [2]


@needs_browser
def test_a_hold_has_its_chat_and_a_timeline(page):
    hold = page.locator("article").first
    hold.get_by_text("The chat").click()
    assert hold.locator(".chat .words").all_inner_texts() == ["A table tomorrow at 7pm", f"book {json.dumps(WRONG)}"]
    assert hold.locator(".when").all_inner_texts() == ["Thu 2026-06-11 19:00", "Thu 2026-06-18 19:00"]
    said, sent = (bar.bounding_box() for bar in hold.locator(".bar").all())
    assert said["width"] > 0 and sent["x"] > said["x"] + 100


@needs_browser
def test_logged_text_stays_text(page):
    assert (page.title(), page.locator("img").count(), page.locator("script").count()) == (
        "timereader audit of log",
        0,
        1,
    )
    page.get_by_label("Tool").select_option(f"add{MARKUP}")
    hold = page.locator("article:visible")
    hold.get_by_text("The chat").click()
    assert MARKUP in hold.locator("h3").inner_text() and MARKUP in hold.locator(".user .words").inner_text()


@needs_browser
def test_the_page_fits_a_phone(page):
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    page.set_viewport_size({"width": 1280, "height": 720})


@pytest.mark.parametrize(("name", "named"), [("log", "the log itself"), ("missing/page.html", "missing")])
def test_a_bad_place_for_the_page_is_named_before_any_work(tmp_path, name, named):
    result = audit(tmp_path / "log", tmp_path / name)
    assert (result.exit_code, result.stdout, named in result.stderr) == (2, "", True)
    assert len((tmp_path / "log").read_text().splitlines()) == len(LOG)
