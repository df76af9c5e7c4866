"""What a kind of destination provides. Sending runs in a thread of its own, so it uses no database."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass
from threading import Thread
from typing import Literal, TypeVar

from incidents.notifications.message import Message

# For each wait on the network, and for all of a send.
TIMEOUT_SECONDS = 10
DEADLINE_SECONDS = 30

T = TypeVar("T")
SettingName = Literal["url", "secret", "recipient"]


class DeliveryFailed(Exception):
    def __init__(
        self, reason: str, *, permanent: bool = False, retry_after: float = 0, reached: Sequence[str] = ()
    ) -> None:
        super().__init__(reason)
        self.permanent = permanent
        self.retry_after = retry_after
        self.reached = reached  # the recipients that got it all the same


@dataclass(frozen=True, slots=True, repr=False)
class Envelope:
    """Where one message goes, with the secrets unsealed."""

    id: str  # the same in every attempt
    url: str
    secret: str
    recipient: str
    thread: str = ""  # of the message that it follows up
    reached: Sequence[str] = ()  # the recipients that got it in an earlier attempt


@dataclass(frozen=True, slots=True)
class Setting:
    label: str
    help: str
    validate: Callable[[str], object] | None = None
    required: bool = True
    fallback: str = ""  # the name of a Django setting that makes it optional


@dataclass(frozen=True, slots=True)
class Kind:
    name: str
    label: str
    description: str
    settings: Mapping[SettingName, Setting]
    send: Callable[[Envelope, Message], str | None]  # returns the thread that replies can join, if any


def within_deadline(send: Callable[[], T]) -> T:
    """A reply that trickles in trips no timeout of any client library, so its thread is left behind."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(send())
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    if not wait([outcome], DEADLINE_SECONDS).done:
        raise DeliveryFailed(f"No complete answer within {DEADLINE_SECONDS} seconds.")
    return outcome.result()
