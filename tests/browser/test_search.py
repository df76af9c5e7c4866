import gzip
import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import first_of, hold
from tests.support.pages import TRACE, hung_task
from tests.support.services import wait_for
from tests.support.tickets import add, ticket


@pytest.fixture
def box(page, log_in, viewer):
    add(hung_task(), ticket("OPS-2", "Backup catalogue is corrupt"))
    log_in(viewer)
    page.goto("/")
    return page.get_by_role("textbox")


def test_pasting_a_trace_leads_to_the_fix_and_back(page, box):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])

    box.fill(TRACE)
    answer = page.get_by_role("article")
    expect(answer).to_contain_text("Known")
    expect(answer.get_by_text("systemctl disable snapshot.timer")).to_be_in_viewport()
    answer.get_by_role("button", name="Copy").click()
    copied = wait_for(lambda: page.evaluate("navigator.clipboard.readText()"), "the copy")
    assert copied == "systemctl disable snapshot.timer"

    answer.get_by_role("link", name="In context").last.click()
    expect(page.locator(".entry:is(:target, :has(:target)) mark").first).to_contain_text("Fixed by running")
    page.go_back()
    expect(box).to_have_value(TRACE)
    expect(answer).to_contain_text("Known")


def drop(page, name, content):
    transfer = page.evaluate_handle(
        """([name, bytes]) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([new Uint8Array(bytes)], name));
          return transfer;
        }""",
        [name, list(content)],
    )
    page.dispatch_event("main", "drop", {"dataTransfer": transfer})


def test_a_dropped_file_is_unpacked_and_searched(page, box):
    drop(page, "dmesg.log.gz", gzip.compress(TRACE.encode()))

    expect(page.get_by_role("article")).to_contain_text("Backup host hangs in XFS")
    expect(page).to_have_url(re.compile("paste="))
    expect(box).to_have_value(TRACE)


def test_a_dropped_long_log_opens_on_the_deciding_line(page, box):
    noise = [f"2026-03-02 09:00:00 INFO served request {number}" for number in range(600)]

    drop(page, "kern.log", "\n".join([*noise, TRACE, *noise]).encode())

    expect(page.locator(".deciding")).to_be_in_viewport()
    expect(page.locator(".deciding")).to_contain_text(re.compile(r"Line 60\d"))
    first_line_shown = box.evaluate("box => box.scrollTop / parseFloat(getComputedStyle(box).lineHeight)")
    assert 597 < first_line_shown < 610


def test_searching_goes_on_after_a_new_login_in_another_tab(page, box, live_server):
    page.context.add_cookies([{"name": "csrftoken", "value": "a" * 32, "url": live_server.url}])

    box.fill("catalogue")
    box.press("Enter")

    expect(page.get_by_role("status")).to_have_text("1 incident")


def test_typing_on_replaces_a_search_that_is_still_under_way(page, box, live_server):
    held = hold(page, f"{live_server.url}/")
    box.fill("backup")
    first_of(page, held)

    held.clear()
    box.fill("catalogue")
    first_of(page, held).continue_()

    expect(page.get_by_role("status")).to_have_text("1 incident")


def test_the_keyboard_alone_searches_moves_and_opens(page, box):
    box.press_sequentially("backu")
    # Fewer letters find the same, and their results may still be replaced.
    expect(page).to_have_url(re.compile("q=backu$"))
    expect(page.get_by_role("status")).to_contain_text("2 incidents for “Backup”")
    second = page.locator(".row-title").nth(1).get_attribute("href")

    for key in ("Escape", "?"):
        page.keyboard.press(key)
    expect(page.get_by_role("dialog")).to_be_visible()
    for key in ("Escape", "j", "j", "k", "j", "Enter"):
        page.keyboard.press(key)
    page.wait_for_url(second)
    page.keyboard.press("/")

    expect(page.get_by_role("textbox", name="Search incidents")).to_be_focused()


def test_typing_after_the_session_ended_leads_to_the_login_page(page, box, viewer):
    viewer.logout()

    box.fill("backup")

    expect(page).to_have_url(re.compile("/login"))


@pytest.mark.browser_context_args(java_script_enabled=False)
def test_a_trace_is_answered_without_javascript(page, box):
    box.fill(TRACE)
    page.get_by_role("button", name="Search").click()

    expect(page.get_by_role("article")).to_contain_text("systemctl disable snapshot.timer")
    expect(page.get_by_role("button", name="Copy")).to_have_count(0)
