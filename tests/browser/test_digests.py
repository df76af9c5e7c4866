import pytest
from playwright.sync_api import expect

from tests.browser.steps import follow


@pytest.mark.browser_context_args(timezone_id="Europe/Lisbon")
def test_a_new_digest_starts_in_the_browsers_time_zone_and_a_saved_one_keeps_its_own(page, log_in, viewer):
    log_in(viewer)
    page.goto("/digests/subscribe")
    expect(page.get_by_label("Time zone")).to_have_value("Europe/Lisbon")

    page.get_by_label("Time zone").select_option("UTC")
    follow(page.get_by_role("button", name="Save"))
    follow(page.get_by_role("link", name="Edit"))

    expect(page.get_by_label("Time zone")).to_have_value("UTC")
