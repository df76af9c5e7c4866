"""Django's SQLite backend, with a queue for the threads that write.

SQLite keeps none: a writer sleeps and tries again, and can lose to busier ones for seconds on end.
"""

from threading import Lock

from django.db import OperationalError
from django.db.backends.sqlite3 import base

_turns: dict[str, Lock] = {}  # by the database's file


class DatabaseWrapper(base.DatabaseWrapper):
    _turn: "Lock | None" = None

    def _start_transaction_under_autocommit(self) -> None:
        turn = _turns.setdefault(str(self.settings_dict["NAME"]), Lock())
        if not turn.acquire(timeout=self.settings_dict["OPTIONS"]["timeout"]):
            raise OperationalError("database is locked")
        self._turn = turn
        try:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]  # not in the stubs
        except BaseException:
            self._end_turn()
            raise

    def _set_autocommit(self, autocommit: bool) -> None:
        """Django calls it after each transaction, unless it closes the connection."""
        self._end_turn()
        super()._set_autocommit(autocommit)  # type: ignore[misc]

    def _close(self) -> None:
        self._end_turn()
        super()._close()  # type: ignore[misc]

    def _end_turn(self) -> None:
        if turn := self._turn:
            self._turn = None
            turn.release()
