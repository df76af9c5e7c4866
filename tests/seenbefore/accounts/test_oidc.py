from unittest.mock import Mock

import httpx
import pytest
import requests
from oidc_provider_mock import run_server_in_thread

from seenbefore.accounts.models import User
from tests.support.services import PATIENCE, free_port

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.fixture(scope="module")
def issuer():
    with run_server_in_thread() as server:
        yield f"http://localhost:{server.server_port}"


@pytest.fixture
def provider(issuer, settings, role_groups, db, monkeypatch):
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
    monkeypatch.setenv("no_proxy", "*")
    settings.OIDC_ISSUER = issuer
    settings.OIDC_RP_CLIENT_ID = "seenbefore"
    settings.OIDC_RP_CLIENT_SECRET = "client-secret"
    with httpx.Client(base_url=issuer, trust_env=False, timeout=PATIENCE) as browser:
        yield browser


@pytest.fixture
def sign_on(client, provider):
    def sign_on(**claims):
        provider.put("/users/subject-1", json={"preferred_username": "user-1", **claims}).raise_for_status()
        authorize = client.get("/oidc/start?next=/account").url
        return client.get(provider.post(authorize, data={"sub": "subject-1"}).headers["Location"])

    return sign_on


def test_the_login_page_offers_it_only_when_it_is_set_up(client, provider, settings):
    assert "/oidc/start" in client.get("/login").text
    settings.OIDC_ISSUER = ""
    assert "/oidc/start" not in client.get("/login").text


def test_a_first_login_creates_the_user_with_their_strongest_role(client, sign_on):
    reply = sign_on(groups=["sre", "sre-leads"], email="user-1@example.org", email_verified=True)

    assert reply.url == "/account"
    assert client.get("/users").status_code == 200
    assert User.objects.values_list("username", "email").get() == ("user-1", "user-1@example.org")


def test_the_next_login_finds_the_user_by_subject_and_updates_the_role(sign_on):
    sign_on(groups=["sre-leads"])
    sign_on(groups="sre", preferred_username="renamed")

    assert User.objects.get().role == "editor"


@pytest.mark.parametrize(("verified", "status"), [(True, 302), (False, 403)])
def test_a_domain_counts_as_a_group_only_for_a_verified_address(sign_on, verified, status):
    assert sign_on(email="user-1@example.org", email_verified=verified).status_code == status


def test_an_equal_address_does_not_open_a_local_account(client, sign_on, admin):
    sign_on(email=admin.user.email, email_verified=True, preferred_username=admin.user.username)

    assert client.get("/users").status_code == 403


def test_deactivating_ends_the_session_and_bars_the_next(client, sign_on):
    sign_on(groups=["sre"])
    User.objects.update(is_active=False)

    assert client.get("/account").status_code == 302
    assert "deactivated" in sign_on(groups=["sre"]).text


def test_declining_at_the_provider_is_explained(client, provider):
    back = provider.post(client.get("/oidc/start").url, data={"action": "deny"}).headers["Location"]

    assert "declined" in client.get(back).text


def test_a_callback_that_this_browser_did_not_start_is_refused(client, provider):
    client.get("/oidc/start")

    assert "failed" in client.get("/oidc/callback?code=x&state=y").text
    assert not User.objects.exists()


def test_sessions_outlast_an_outage_of_the_provider(client, sign_on, settings):
    sign_on(groups=["sre"])
    settings.OIDC_ISSUER = f"http://127.0.0.1:{free_port()}"

    assert client.get("/oidc/start").status_code == 502
    assert client.get("/account").status_code == 200


def test_a_provider_that_never_verifies_addresses_is_explained_and_can_be_trusted(sign_on, settings):
    assert "SEENBEFORE_OIDC_TRUST_EMAIL" in sign_on(email="user-1@example.org").text
    settings.OIDC_TRUST_EMAIL = True

    assert sign_on(email="user-1@example.org", email_verified=False).status_code == 403
    assert sign_on(email="user-1@example.org").status_code == 302


@pytest.mark.parametrize("place", ["header", "body"])
def test_the_secret_is_sent_where_the_setting_says(sign_on, settings, monkeypatch, place):
    settings.OIDC_SECRET_IN = place
    monkeypatch.setattr(requests, "post", post := Mock(wraps=requests.post))

    assert sign_on(groups=["sre"]).status_code == 302
    sent = post.call_args.kwargs
    assert ("client_secret" in sent["data"], bool(sent["auth"])) == (place == "body", place == "header")
