"""Threads that write to SQLite take turns."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import IntegrityError, OperationalError, connection, transaction
from django.db.backends.sqlite3.base import DatabaseWrapper

from seenbefore.base.sqlite.base import DatabaseWrapper as QueueingWrapper


@pytest.fixture
def write(tmp_path, django_db_blocker):
    """Runs a function of the connection in a transaction, in a thread of its own. Nothing waits long."""
    settings = connection.settings_dict | {"NAME": tmp_path / "turns.sqlite3", "OPTIONS": {"timeout": 0.05}}

    def in_a_transaction(work):
        transaction.connections["turns"] = own = QueueingWrapper(settings, "turns")
        with transaction.atomic("turns"):
            return work(own)

    def write(work):
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(in_a_transaction, work).result()

    with django_db_blocker.unblock():
        yield write


def is_writing(database):
    return database.connection.in_transaction


def fail(database):
    raise IntegrityError


def test_a_second_writer_waits_its_turn_and_gives_up_at_the_time_limit(write):
    with pytest.raises(OperationalError, match="locked"):
        write(lambda _: write(is_writing))


@pytest.mark.parametrize("ending", [is_writing, fail, QueueingWrapper.close])
def test_the_turn_ends_however_the_transaction_does(write, ending):
    with suppress(IntegrityError):
        write(ending)

    assert write(is_writing)


def test_the_turn_ends_when_another_process_holds_the_database(write, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(DatabaseWrapper, "_start_transaction_under_autocommit", fail)
        with pytest.raises(IntegrityError):
            write(is_writing)

    assert write(is_writing)
