"""Phabricator and Phorge."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from functools import cached_property

from incidents.documents import Document, Tracker
from ingest.phabricator import search
from ingest.phabricator.attachments import attached_entries
from ingest.phabricator.conduit import Conduit
from ingest.phabricator.mapping import Directory, Task, container_of, to_document
from ingest.records import Record
from ingest.remote.errors import Declined, UnknownScope
from ingest.remote.http import Http
from ingest.remote.protocol import Account, Gone, Listing, Site, TrackerKind, Window
from ingest.remote.replies import number, rows

EDGE_TYPES = ["task.duplicate", "task.commit", "task.revision"]
SEARCHES = {
    "CMIT": "diffusion.commit.search",
    "DREV": "differential.revision.search",
    "PROJ": "project.search",
    "REPO": "diffusion.repository.search",
}


class PhabricatorClient:
    def __init__(self, http: Http, site: Site) -> None:
        self._conduit, self._site = Conduit(http, site), site

    def sign_in(self) -> Account:
        account = self._conduit.sign_in()
        for project in self._site.projects:
            constraints = {"phids" if project.startswith("PHID-") else "slugs": [project]}
            if not rows(self._conduit.record("project.search", constraints=constraints), "data"):
                raise UnknownScope("project tag", project)
        return account

    def list_changed(self, window: Window, cursor: str) -> Listing:
        return search.list_changed(self._conduit, self._site.projects, window, cursor)

    def read(self, native_ids: Sequence[str], downloaded: Mapping[str, str]) -> Iterator[Document | Gone]:
        constraints = {"ids": [int(native_id) for native_id in native_ids]}
        found = self._conduit.search(
            "maniphest.search", constraints=constraints, attachments={"projects": True}
        )
        by_id = {row.required("id"): row for row in found}
        yield from (Gone(native_id) for native_id in native_ids if native_id not in by_id)
        if tasks := self._tasks([by_id[native_id] for native_id in native_ids if native_id in by_id]):
            directory = self._directory(tasks)
            for task in tasks:
                yield to_document(
                    task, directory, attached_entries(self._conduit, task, directory, downloaded)
                )

    def _tasks(self, found: list[Record]) -> list[Task]:
        if not found:
            return []
        # Frozen, but it takes many tasks at once, and names merges on servers of every age.
        transactions = self._conduit.record(
            "maniphest.gettasktransactions", ids=[number(row, "id") for row in found]
        )
        # Fails if a task has been hidden meanwhile, so none is stored without its comments.
        edges = list(
            self._conduit.search(
                "edge.search", sourcePHIDs=[row.word("phid") for row in found], types=EDGE_TYPES
            )
        )
        return [
            Task(
                row,
                sorted(transactions.children(row.word("id")), key=lambda item: number(item, "transactionID")),
                [edge for edge in edges if edge.get("sourcePHID") == row.get("phid")],
            )
            for row in found
        ]

    def _directory(self, tasks: list[Task]) -> Directory:
        commits = {phid for task in tasks for phid in task.linked("task.commit")}
        objects = self._objects(
            commits | {phid for task in tasks for phid in (*task.projects, *task.linked("task.revision"))}
        )
        named = commits | {row.child("fields").word("spacePHID") for row in objects.values()}
        for task in tasks:
            named |= {*task.people, *task.projects, task.survivor, task.fields.word("spacePHID")}
        return Directory(
            origin=self._site.origin,
            statuses=self._statuses,
            handles=self._conduit.record("phid.query", phids=sorted(named - {""})),
            objects=objects,
        )

    @cached_property
    def _statuses(self) -> dict[str, Record]:
        return {
            row.word("value"): row for row in rows(self._conduit.record("maniphest.status.search"), "data")
        }

    def _objects(self, phids: set[str]) -> dict[str, Record]:
        """Commits, revisions and projects, with the repositories and parent projects that they are in."""
        found: dict[str, Record] = {}
        asked = {""}
        while wanted := phids - asked:
            asked |= wanted
            for kind, method in SEARCHES.items():
                found |= self._by_phid(method, sorted(phid for phid in wanted if phid[5:9] == kind))
            phids = {container_of(row) for row in found.values()}
        return found

    def _by_phid(self, method: str, phids: list[str]) -> dict[str, Record]:
        try:
            found = list(self._conduit.search(method, constraints={"phids": phids})) if phids else []
        except Declined as error:
            if error.code == "ERR-CONDUIT-CORE":
                raise
            return {}  # The application is uninstalled, or closed to the account.
        return {row.word("phid"): row for row in found}


PHABRICATOR = TrackerKind(
    name="phabricator",
    label="Phabricator or Phorge",
    tracker=Tracker.PHABRICATOR,
    client=PhabricatorClient,
    overlap=timedelta(minutes=5),
    requests_per_minute=120,
    first_rate_limit_wait=timedelta(minutes=1),
    token_help="From Settings, Conduit API Tokens. It begins with api-.",
    projects_label="Project tags",
    projects_help="Hashtags separated by commas, such as sre, incident. Leave empty for all tasks.",
    needs_token=True,
)
