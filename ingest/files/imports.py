"""Storing what was read, and counting what became of it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping

from incidents.documents import Document, Tracker
from incidents.models import Source
from incidents.storage import Outcome, store
from ingest.exports.refusals import Refusal, RefusalKind, describe_fault

REFUSED = "refused"
SKIPPED = "skipped"
WARNED = "warned"
ALWAYS_SHOWN = (Outcome.NEW, Outcome.CHANGED, Outcome.UNCHANGED, REFUSED)
COUNTED_AS = {RefusalKind.INVALID: REFUSED, RefusalKind.SKIPPED: SKIPPED, RefusalKind.WARNING: WARNED}


def import_all(
    items: Iterable[Document | Refusal],
    counts: Counter[str],
    report: Callable[[Refusal], None],
    workers: int = 1,
    upload_id: int | None = None,
) -> None:
    """`counts` is kept current, for progress and for a run that is interrupted."""

    def documents() -> Iterator[Document]:
        for item in _with_warnings(items):
            if isinstance(item, Document):
                yield item
            else:
                report(item)
                counts[COUNTED_AS[item.kind]] += 1

    def failed(document: Document, error: Exception) -> None:
        report(Refusal(document.cited_key, None, describe_fault(error)))

    for outcome in store(documents(), workers=workers, upload_id=upload_id, on_error=failed):
        counts[REFUSED if outcome is Outcome.FAILED else outcome] += 1


def _with_warnings(items: Iterable[Document | Refusal]) -> Iterator[Document | Refusal]:
    """A copied page names no origin, so it takes the one that was given, perhaps for another file."""
    trackers = dict(Source.objects.exclude(tracker=Tracker.OTHER).values_list("origin", "tracker"))
    warned = set()
    for item in items:
        yield item
        if isinstance(item, Refusal) or item.tracker == Tracker.OTHER or not item.origin.startswith("http"):
            continue
        usual = trackers.setdefault(item.origin, item.tracker)
        if usual != item.tracker and item.origin not in warned:
            warned.add(item.origin)
            cause = (
                f"it is from {item.tracker.title()}, but was filed under {item.origin}, "
                f"which has tickets from {usual.title()}; check the tracker's address"
            )
            yield Refusal(item.cited_key, None, cause, RefusalKind.WARNING)


def summary(counts: Mapping[str, int]) -> str:
    names = [*ALWAYS_SHOWN, *(name for name in (Outcome.WITHHELD, SKIPPED) if counts.get(name))]
    return ", ".join(f"{counts.get(name, 0)} {name}" for name in names)
