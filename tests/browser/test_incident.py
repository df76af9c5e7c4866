import pytest
from playwright.sync_api import expect

from tests.support.pages import CAUSE, FIX, TRACE
from tests.support.tickets import add, ticket


@pytest.fixture
def long_thread(page, log_in, editor):
    trace = "\n".join(
        f"Mar  2 09:00:01 backup-host-7 kernel: [ 4711.123456] {line}" for line in TRACE.splitlines()
    )
    chatter = [f"Still looking at host {number}." for number in range(98)]
    log_in(editor)
    return add(
        ticket("OPS-1", "Backup host hangs", f"```\n{trace}\n```", *chatter, CAUSE, FIX)
    ).get_absolute_url()


def test_a_long_thread_can_be_read_on_a_phone(page, long_thread):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(long_thread)

    expect(page.get_by_text(CAUSE).first).to_be_in_viewport()
    assert page.locator(".log").evaluate("log => log.scrollWidth <= log.clientWidth")
    page.get_by_role("link", name="Signatures").click()
    expect(page.get_by_role("heading", name="Signatures")).to_be_in_viewport()


def test_an_entrys_editing_link_shows_only_under_the_pointer(page, long_thread):
    page.goto(long_thread)
    entry = page.locator(".entry").first
    link = entry.get_by_role("link", name="Mark a passage")

    expect(link).to_have_css("opacity", "0")
    entry.hover()
    expect(link).to_have_css("opacity", "1")


def test_a_hit_links_to_its_words_within_a_long_entry(page, log_in, viewer):
    paragraphs = [f"Host {number} was looked at." for number in range(80)]
    add(
        ticket(
            "OPS-1",
            "Outage",
            "\n\n".join([*paragraphs, "```\nINFO the air-ship hit the mast\n```", *paragraphs]),
        )
    )
    log_in(viewer)
    page.goto("/?q=ship")

    page.locator(".snippet").get_by_role("link", name="In context").click()

    expect(page.get_by_text("hit the mast")).to_be_in_viewport()
