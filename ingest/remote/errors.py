"""Why a source cannot be read. Each message is for an admin, and holds no credential."""


class SourceError(Exception):
    """Asking again in the same way will not help soon."""


class Unavailable(SourceError):
    """A timeout, a cut reply or a server error, which may pass."""


class TimedOut(Unavailable):
    """It has held a worker long enough, so it is not tried again at once."""


class UnknownScope(SourceError):
    """Trackers answer an unknown name with an empty list, which would read as tickets that are gone."""

    def __init__(self, what: str, name: str) -> None:
        super().__init__(
            f"The account finds no {what} “{name}”. If it was renamed or mistyped, correct the source's "
            "settings. Nothing was withdrawn."
        )


class RateLimited(SourceError):
    def __init__(self, message: str, retry_after: float | None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class CredentialsRefused(SourceError):
    """The tracker does not know the account, so nothing that it leaves out is gone."""


class LockedOut(CredentialsRefused):
    """Each further try prolongs the lock-out."""


class Declined(SourceError):
    """The tracker understood the request and said no. `code` is in its own terms."""

    def __init__(self, message: str, code: int | str) -> None:
        super().__init__(message)
        self.code = code


class Unusable(SourceError):
    """The reply is too large, leads to another host, or is not from the API."""
