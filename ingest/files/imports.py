"""Storing what was read, and counting what became of it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping

from incidents.documents import Document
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
        for item in items:
            if isinstance(item, Document):
                yield item
            else:
                report(item)
                counts[COUNTED_AS[item.kind]] += 1

    def failed(document: Document, error: Exception) -> None:
        report(Refusal(document.cited_key, None, describe_fault(error)))

    for outcome in store(documents(), workers=workers, upload_id=upload_id, on_error=failed):
        counts[REFUSED if outcome is Outcome.FAILED else outcome] += 1


def summary(counts: Mapping[str, int]) -> str:
    names = [*ALWAYS_SHOWN, *(name for name in (Outcome.WITHHELD, SKIPPED) if counts.get(name))]
    return ", ".join(f"{counts.get(name, 0)} {name}" for name in names)
