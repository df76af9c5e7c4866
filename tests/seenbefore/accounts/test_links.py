from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from seenbefore.accounts import people
from seenbefore.accounts.forms import NewUserForm
from seenbefore.accounts.links import first_admin_link, login_link, read_link
from seenbefore.accounts.models import LoginMethod, Role, User

pytestmark = pytest.mark.django_db

BY_HAND = {"Sec-Fetch-Site": "none"}
PASSWORD = "a long enough password"


def is_logged_in(client):
    return client.get("/account").status_code == 200


def test_the_first_admin_is_logged_in_by_opening_the_link_and_asked_for_a_password(client):
    client.get(first_admin_link(), headers=BY_HAND)

    assert "Set a password</a>" in client.get("/account").text
    admin = User.objects.get()
    assert admin.is_admin
    assert not admin.has_password


def test_a_link_works_once():
    link = first_admin_link()
    Client().get(link, headers=BY_HAND)
    second = Client()

    assert second.get(link, headers=BY_HAND).status_code == 410
    assert not is_logged_in(second)


def test_only_one_of_two_racing_requests_gets_the_link():
    key = first_admin_link().rpartition("/")[2]
    first, second = read_link(key), read_link(key)

    assert (first.use(), second.use()) == (True, False)


@pytest.mark.parametrize(
    "headers", [{}, {"Sec-Fetch-Site": "cross-site"}, BY_HAND | {"Sec-Purpose": "prefetch"}]
)
def test_a_preview_does_not_use_the_link_up(client, headers):
    link = first_admin_link()

    assert client.get(link, headers=headers).status_code == 200
    assert not is_logged_in(client)
    client.post(link)
    assert is_logged_in(client)


def test_an_invitation_always_takes_a_click(client):
    link = login_link(User.objects.create(username="user-1"))

    assert client.get(link, headers=BY_HAND).status_code == 200
    assert client.post(link).url == "/account"


def test_a_link_expires(client, time_machine):
    link = first_admin_link()
    time_machine.move_to(timezone.now() + timedelta(hours=25))

    assert client.post(link).status_code == 410


def test_an_altered_link_and_a_deactivated_users_link_are_refused(client):
    link = login_link(User.objects.create(username="user-1"))

    assert client.post(link.replace("/login/W", "/login/X")).status_code == 410
    User.objects.update(is_active=False)
    assert client.post(link).status_code == 410


def test_links_are_offered_until_the_admin_has_a_password(client):
    client.post(first_admin_link())
    assert first_admin_link()

    client.post("/account", {"new_password1": PASSWORD, "new_password2": PASSWORD})

    assert first_admin_link() is None
    assert User.objects.count() == 1


def test_no_link_is_offered_once_an_admin_came_by_single_sign_on():
    User.objects.create(username="user-1", role=Role.ADMIN, login_method=LoginMethod.OIDC, subject="1")

    assert first_admin_link() is None


def test_a_viewer_called_admin_is_not_promoted():
    User.objects.create(username="admin")

    first_admin_link()

    assert dict(User.objects.values_list("username", "role")) == {"admin": "viewer", "admin-2": "admin"}


def test_the_user_command_lets_a_locked_out_admin_choose_a_new_password(client, capsys):
    User.objects.create(username="user-1", role=Role.ADMIN, password="forgotten", is_active=False)

    call_command("user", "user-1", role="admin")
    client.get(capsys.readouterr().out.split()[-1], headers=BY_HAND)
    client.post("/account", {"new_password1": PASSWORD, "new_password2": PASSWORD})

    assert User.objects.get().check_password(PASSWORD)


def test_the_user_command_adds_a_user_only_when_given_a_role():
    with pytest.raises(CommandError, match="Add --role"):
        call_command("user", "user-1")

    call_command("user", "user-1", role="editor", email="user-1@example.org")

    assert User.objects.get(email="user-1@example.org").can_edit


def test_reactivating_a_user_brings_back_no_session_and_no_link(editor):
    link = login_link(editor.user)

    people.set_active(editor.user, False)
    people.set_active(editor.user, True)

    assert not is_logged_in(editor)
    assert Client().post(link).status_code == 410


def test_a_new_link_voids_the_earlier_ones():
    user = User.objects.create(username="user-1")
    old, new = login_link(user), login_link(user)

    assert [Client().post(link).status_code for link in (old, new)] == [410, 302]


def test_names_that_differ_only_in_case_are_one_user(capsys):
    call_command("user", "user-1", role="viewer")
    call_command("user", "User-1", role="editor")

    assert list(User.objects.values_list("username", "role")) == [("user-1", "editor")]
    assert not NewUserForm({"username": "USER-1", "role": "viewer"}).is_valid()
