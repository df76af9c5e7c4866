"""What a signature is."""

from dataclasses import dataclass
from enum import Enum, auto
from hashlib import blake2b

_LANGUAGES = ("jvm.", "python.", "go.", "rust.")


class Grade(Enum):
    """What it means when two texts share a signature."""

    ALERT_NAME = auto()
    SYMPTOM = auto()  # many causes share it
    DIAGNOSIS = auto()  # a family has told it from its look-alikes: Xid 79, ENOSPC on inotify watches
    EXCEPTION_TYPE = auto()
    EXCEPTION = auto()  # an exception's message, cause or top frame
    CALL_PATH = auto()  # a strong likeness when shared, but one fault is often reached by several paths
    MESSAGE = auto()  # the template of an error line that no family knows


@dataclass(frozen=True)
class Signature:
    """A failure with everything that varies between its occurrences removed.

    The symptom is what look-alike faults share ("hung task", "ENOSPC") and the detail is what tells
    them apart (the telling frame, the class of path). Two texts that both have details for one kind
    and symptom, and none in common, are evidence of different causes.
    """

    kind: str  # family, then what was read: "kernel.hung_task", "jvm.frames", "message"
    symptom: str
    detail: str = ""

    @property
    def text(self) -> str:
        return f"{self.symptom}: {self.detail}" if self.detail else self.symptom

    @property
    def grade(self) -> Grade:
        if self.kind in ("alert", "message"):
            return Grade.ALERT_NAME if self.kind == "alert" else Grade.MESSAGE
        is_exception = self.kind.startswith(_LANGUAGES)
        if not self.detail:
            return Grade.EXCEPTION_TYPE if is_exception else Grade.SYMPTOM
        if self.kind.endswith((".frames", ".operation")):
            return Grade.CALL_PATH
        return Grade.EXCEPTION if is_exception else Grade.DIAGNOSIS

    @property
    def is_telling(self) -> bool:
        """Whether it says more than a symptom that many causes share."""
        return self.grade not in (Grade.ALERT_NAME, Grade.SYMPTOM, Grade.EXCEPTION_TYPE)

    @property
    def fingerprint(self) -> str:
        identity = "\n".join((self.kind, self.symptom, self.detail)).casefold()
        return blake2b(identity.encode(errors="replace"), digest_size=8).hexdigest()


@dataclass(frozen=True, slots=True)
class Sighting:
    """A signature, and the characters of the original text that it was read from."""

    signature: Signature
    start: int
    end: int
