import re
from concurrent.futures import ThreadPoolExecutor

from django.db import connection
from django.test import Client
from django.urls import reverse

from seenbefore.accounts.models import ApiToken, User


def form_on(client, page, **values):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(page).text)[1]
    return values | {"csrfmiddlewaretoken": token}


def test_reloading_the_page_that_shows_a_new_token_makes_no_second_one(admin):
    page = reverse("tokens")
    form = form_on(admin, page, name="script", scopes="read")

    assert "Copy the token now" in admin.post(page, form).text
    assert "counts once" in admin.post(page, form, follow=True).text
    assert ApiToken.objects.count() == 1


def test_the_same_values_from_a_fresh_page_are_saved_again(admin):
    page = reverse("tokens")
    for _ in range(2):
        admin.post(page, form_on(admin, page, name="script", scopes="read"))

    assert ApiToken.objects.count() == 2


def test_a_refused_form_may_be_sent_again(admin):
    page = reverse("users")
    taken = User.objects.create(username="user-1")
    form = form_on(admin, page, username="user-1", role="viewer")
    assert "already exists" in admin.post(page, form).text
    taken.delete()

    assert "Send this link" in admin.post(page, form).text


def test_clicks_that_arrive_together_save_once(transactional_db, admin):
    page = reverse("tokens")
    form = form_on(admin, page, name="script", scopes="read")

    def click(_):
        client = Client()
        client.cookies = admin.cookies
        try:
            return client.post(page, form).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as threads:
        assert sorted(threads.map(click, range(3))) == [200, 302, 302]
    assert ApiToken.objects.count() == 1
