import pytest
from playwright.sync_api import expect

KINDS = {"plain": 'action="/save"', "htmx": 'hx-post="/save" hx-target="this"'}


def show(page, log_in, viewer, attributes):
    """Puts a form on a page, and returns the list of the requests that it sends."""
    log_in(viewer)
    page.goto("/")
    form = f'<form method="post" {attributes}><input aria-label="Name"><button>Save</button></form>'
    page.locator("main").evaluate("(main, form) => { main.innerHTML = form; htmx.process(main) }", form)
    sent = []
    page.route("**/save", lambda route: sent.append(route))
    return sent


@pytest.mark.parametrize("kind", KINDS)
def test_a_form_on_its_way_is_not_sent_again(page, log_in, viewer, kind):
    sent = show(page, log_in, viewer, KINDS[kind])

    with page.expect_request("**/save"):
        page.evaluate(
            "[0, 30].forEach(ms => setTimeout(() => document.querySelector('main button').click(), ms))"
        )
    page.wait_for_timeout(200)
    sent[0].fulfill(status=204)
    page.wait_for_timeout(200)

    assert len(sent) == 1


def test_a_double_click_does_not_press_the_button_that_replaces_the_first(page, log_in, viewer):
    sent = show(page, log_in, viewer, KINDS["htmx"])
    page.get_by_role("button", name="Save").hover()

    page.mouse.down()
    with page.expect_request("**/save"):
        page.mouse.up()
    page.wait_for_timeout(50)
    sent[0].fulfill(body='<input aria-label="Name"><button>Undo</button>')
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.wait_for_timeout(200)
    assert len(sent) == 1

    with page.expect_request("**/save"):
        page.get_by_role("button", name="Undo").click()


def test_an_htmx_form_is_not_sent_if_its_question_is_declined(page, log_in, viewer):
    sent = show(page, log_in, viewer, f'{KINDS["htmx"]} data-confirm="Remove it?"')
    page.on("dialog", lambda dialog: dialog.dismiss())

    page.get_by_role("button", name="Save").click()
    page.wait_for_timeout(200)

    assert sent == []
