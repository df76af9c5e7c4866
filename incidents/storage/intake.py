"""Plan a batch, analyse it outside any transaction, then write it in a short one."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from django.db import IntegrityError, InterfaceError, OperationalError

from incidents.analysis.pipeline import ANALYSER_VERSION, Analysis, analyse_all
from incidents.documents import Document
from incidents.models import Incident
from incidents.processes import process_pool
from incidents.storage.batches import BATCH_SIZE, batched
from incidents.storage.boilerplate import known_boilerplate
from incidents.storage.plan import Outcome, Plan, plan_batch
from incidents.storage.removal import withhold
from incidents.storage.rows import load_documents
from incidents.storage.writer import Overtaken, Write, analyse_and_write, write

__all__ = ["Outcome", "reanalyse", "store"]

logger = logging.getLogger(__name__)

# Starting processes costs as much as analysing this many batches.
BATCHES_BEFORE_WORKERS = 2
# With several workers it is a large import, which the one writer would hold back with smaller batches.
BULK_BATCH_SIZE = 100
ATTEMPTS = 5
# These are no fault of one document, and the next would fail too.
DATABASE_FAULTS = (OperationalError, InterfaceError)

T = TypeVar("T")
OnError = Callable[[Document, Exception], None]


def store(
    documents: Iterable[Document],
    *,
    workers: int = 1,
    live: bool = False,
    upload_id: int | None = None,
    on_error: OnError | None = None,
) -> Iterator[Outcome]:
    """Lazy: yields each document's outcome, in order, once it is written.

    `live` means that the documents come from the tracker itself. Other copies never replace a newer one.
    With `on_error`, a document that raises is reported to it and counts as failed, and the rest go on.
    """
    intake = _Intake(live, upload_id, on_error)
    jobs: deque[_Job] = deque()
    size = BATCH_SIZE if workers == 1 else BULK_BATCH_SIZE
    with process_pool(workers) as pool:
        for number, batch in enumerate(_batches_without_repeats(documents, size)):
            if workers == 1 or number < BATCHES_BEFORE_WORKERS:
                yield from intake.store(batch)
                continue
            names = _names(batch)
            while len(jobs) > 2 * workers or any(names & job.names for job in jobs):
                yield from intake.finish(jobs.popleft())
            jobs.append(intake.start(batch, names, pool))
        while jobs:
            yield from intake.finish(jobs.popleft())


@dataclass
class _Job:
    documents: list[Document]
    names: set[str]
    plan: Plan | None = None
    analyses: Future[list[Analysis]] | None = None


@dataclass
class _Intake:
    live: bool
    upload_id: int | None
    on_error: OnError | None

    def start(self, documents: list[Document], names: set[str], pool: Executor) -> _Job:
        """Whatever goes wrong here or in `finish` is met again by `store`, which deals with it."""
        job = _Job(documents, names)
        with suppress(Exception):
            job.plan = plan_batch(documents, live=self.live, upload_id=self.upload_id)
            texts = [item.document for item in job.plan.writes]
            job.analyses = pool.submit(analyse_all, texts, known_boilerplate())
        return job

    def finish(self, job: _Job) -> list[Outcome]:
        if job.plan and job.analyses:
            with suppress(Exception):
                withhold(job.plan.withheld)
                write(job.plan.writes, job.analyses.result())
                return job.plan.outcomes
        return self.store(job.documents)

    def store(self, documents: list[Document]) -> list[Outcome]:
        try:
            return _retried(partial(self._store, documents))
        except Exception as error:
            if self.on_error is None or isinstance(error, DATABASE_FAULTS):
                raise
            if len(documents) == 1:
                logger.exception("Cannot store %s", documents[0].key)
                self.on_error(documents[0], error)
                return [Outcome.FAILED]
        return [self.store([document])[0] for document in documents]

    def _store(self, documents: list[Document]) -> list[Outcome]:
        plan = plan_batch(documents, live=self.live, upload_id=self.upload_id)
        withhold(plan.withheld)
        analyse_and_write(plan.writes)
        return plan.outcomes


def reanalyse(incidents: Iterable[Incident], *, skip_failures: bool = False) -> None:
    """Mask the stored text again, and rebuild what is derived from it.

    With `skip_failures`, an incident that raises is logged and keeps what it has until the next version.
    """
    for ids in batched(incident.pk for incident in incidents):
        try:
            _retried(partial(_rebuild, ids))
        except Exception as error:
            if not skip_failures or isinstance(error, DATABASE_FAULTS):
                raise
            if len(ids) > 1:
                for pk in ids:
                    reanalyse([Incident(pk=pk)], skip_failures=True)
            else:
                logger.exception("Cannot analyse incident %s", ids[0])
                Incident.objects.filter(pk__in=ids).update(analyser_version=ANALYSER_VERSION)


def _rebuild(ids: list[int]) -> None:
    batch = list(Incident.objects.filter(pk__in=ids))
    pairs = zip(load_documents(batch), batch, strict=True)
    analyse_and_write([Write(text, incident.source, incident, incident.checksum) for text, incident in pairs])


def _retried(work: Callable[[], T]) -> T:
    """Another writer may get to the same ticket first."""
    for _ in range(ATTEMPTS - 1):
        with suppress(IntegrityError, Overtaken):
            return work()
    return work()


def _names(documents: list[Document]) -> set[str]:
    return {name for document in documents for name in (document.key, document.native_id) if name}


def _batches_without_repeats(documents: Iterable[Document], size: int) -> Iterator[list[Document]]:
    """A second copy of a ticket has to be planned after the first is written."""
    batch: list[Document] = []
    names: set[str] = set()
    for document in documents:
        if len(batch) == size or names & _names([document]):
            yield batch
            batch, names = [], set()
        batch.append(document)
        names |= _names([document])
    if batch:
        yield batch
