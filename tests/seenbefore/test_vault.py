import pytest

from seenbefore.base.vault import SecretUnavailable, seal, unseal


def test_a_sealed_secret_is_unreadable_and_comes_back():
    assert "hunter2" not in seal("hunter2")
    assert unseal(seal("hunter2")) == "hunter2"


def test_an_old_key_opens_it_only_while_it_is_listed(settings):
    sealed, old = seal("hunter2"), settings.SECRET_KEY
    settings.SECRET_KEY = "another key"
    with pytest.raises(SecretUnavailable, match="Enter it again"):
        unseal(sealed)
    settings.SECRET_KEY_FALLBACKS = [old]
    assert unseal(sealed) == "hunter2"


def test_a_variable_is_read_when_it_is_needed(monkeypatch):
    stored = seal("env:TRACKER_TOKEN")
    with pytest.raises(SecretUnavailable, match="TRACKER_TOKEN is not set"):
        unseal(stored)
    monkeypatch.setenv("TRACKER_TOKEN", "hunter2\n")
    assert unseal(stored) == "hunter2"


def test_the_installations_own_secrets_cannot_be_named():
    with pytest.raises(SecretUnavailable, match="reserved"):
        unseal("env:SEENBEFORE_SECRET_KEY")


def test_a_secret_sealed_by_the_first_release_still_opens(settings):
    settings.SECRET_KEY = "an old key"
    sealed = (
        "gAAAAABrLtC4oxZAdnhj-UWLAKYExxhwz3Ex8MNK33AtFBJard1A8LfQHSNEUoNQksh3LxZJV9SaA0XF-mOYvlH852_KRbxpXQ=="
    )

    assert unseal(sealed) == "hunter2"
