from playwright.sync_api import expect

from tests.browser.checks import PHONE, faults
from tests.support.triage import HEAP_LOG, ask_collector, deliver, fire, heap_ticket


def test_the_deciding_line_arrives_on_the_first_screen_and_can_be_marked_as_routine(page, log_in, editor):
    heap_ticket()
    alert = fire("PodDown", namespace="web", pod="front-0")
    ask_collector(alert)
    log_in(editor)
    page.set_viewport_size(PHONE)
    page.goto(alert.get_absolute_url())
    expect(page.get_by_text("Still reading Shop logs")).to_be_visible()
    page.get_by_label("Output to match").fill("half typed")

    deliver(alert, HEAP_LOG, "WARN metrics push timed out")
    page.evaluate("scrollTo(0, 0)")
    expect(page.locator("#answer .verdict")).to_have_text("Known")
    expect(page.locator("#leading-lines mark").first).to_be_in_viewport()
    expect(page.locator("#logs")).to_contain_text("Also present, as usual: 1 message")
    expect(page.get_by_label("Output to match")).to_have_value("half typed")
    assert faults(page) == []

    page.get_by_role("button", name="Mark as routine").first.click()
    expect(page.locator("#answer")).to_contain_text("No error found")
    page.get_by_role("button", name="Undo").first.click()
    expect(page.locator("#answer .verdict")).to_have_text("Known")
