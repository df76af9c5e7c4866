"""Steps that must wait for the browser."""

from tests.support.services import wait_for


def follow(control):
    """Clicks what leads to another page. That page is shown before its scripts have loaded."""
    with control.page.expect_navigation():
        control.click()


def hold(page, pattern):
    """Returns a list that fills with the requests that fit. The test answers them."""
    held = []
    page.route(pattern, lambda route: held.append(route))
    return held


def first_of(page, held):
    """Playwright delivers a request only during one of its own calls."""
    return wait_for(lambda: page.wait_for_timeout(0) or held, "a request")[0]
