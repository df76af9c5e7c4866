import pytest
from playwright.sync_api import expect

from seenbefore.accounts.models import ApiToken
from tests.browser.steps import first_of, follow, hold

KINDS = {"plain": 'action="/save"', "htmx": 'hx-post="/save" hx-target="this"'}


def show(page, log_in, viewer, attributes):
    """Puts a form on a page, and returns the list of the requests that it sends."""
    log_in(viewer)
    page.goto("/")
    form = f'<form method="post" {attributes}><input aria-label="Name"><button>Save</button></form>'
    page.locator("main").evaluate("(main, form) => { main.innerHTML = form; htmx.process(main) }", form)
    return hold(page, "**/save")


def catch_up(page):
    """What the page has sent so far is seen before the reply to a later request."""
    page.evaluate("fetch('/healthz').then((reply) => reply.text())")


@pytest.mark.parametrize("kind", KINDS)
def test_a_form_on_its_way_is_not_sent_again(page, log_in, viewer, kind):
    sent = show(page, log_in, viewer, KINDS[kind])

    page.get_by_role("button", name="Save").evaluate(
        "async (button) => { button.click(); await new Promise((go) => setTimeout(go, 30)); button.click() }"
    )
    first_of(page, sent).fulfill(status=204)
    catch_up(page)

    assert len(sent) == 1


def test_a_double_click_does_not_press_the_button_that_replaces_the_first(page, log_in, viewer):
    sent = show(page, log_in, viewer, KINDS["htmx"])
    page.get_by_role("button", name="Save").hover()

    page.mouse.down()
    page.mouse.up()
    first_of(page, sent).fulfill(body='<input aria-label="Name"><button>Undo</button>')
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    catch_up(page)
    assert len(sent) == 1

    with page.expect_request("**/save"):
        page.get_by_role("button", name="Undo").click()


def test_an_htmx_form_is_not_sent_if_its_question_is_declined(page, log_in, viewer):
    sent = show(page, log_in, viewer, f'{KINDS["htmx"]} data-confirm="Remove it?"')
    page.on("dialog", lambda dialog: dialog.dismiss())

    page.get_by_role("button", name="Save").click()
    catch_up(page)

    assert sent == []


def log_in_again(page, user):
    """In another tab."""
    user.set_password("a long enough password")
    user.save()
    tab = page.context.new_page()
    tab.goto("/login")
    tab.get_by_label("Username").fill(user.username)
    tab.get_by_label("Password").fill("a long enough password")
    follow(tab.get_by_role("button", name="Log in"))
    tab.close()


def create_token(page):
    page.get_by_label("Name").fill("script")
    page.get_by_role("checkbox").first.check()
    follow(page.get_by_role("button", name="Create the token"))


def test_a_plain_form_is_saved_after_a_new_login_in_another_tab(page, log_in, admin):
    log_in(admin)
    page.goto("/tokens")
    log_in_again(page, admin.user)

    create_token(page)

    assert ApiToken.objects.count() == 1


def test_the_same_values_from_a_fresh_page_are_no_repeat(page, log_in, admin):
    log_in(admin)
    for _ in range(2):
        page.goto("/tokens")
        create_token(page)

    assert ApiToken.objects.count() == 2
