"""Conduit, with its strict parameters, its errors inside HTTP 200, and its cursor that is only an id."""

import base64
import json
from urllib.parse import parse_qs

from tests.ingest.standins.server import Response
from tests.ingest.standins.tracker import StandIn, web_page

STATUS_VALUES = {"open": "open", "fixed": "resolved", "duplicate": "merged", "wontfix": "wontfix"}
STATUSES = [
    {"value": "open", "name": "Open", "closed": False, "special": "default"},
    {"value": "resolved", "name": "Resolved", "closed": True, "special": "closed"},
    {"value": "wontfix", "name": "Wontfix", "closed": True},
    {"value": "merged", "name": "Merged", "closed": True, "special": "duplicate"},
]


class ConduitError(Exception):
    pass


def page(rows, after=None):
    return {"data": rows, "maps": {}, "cursor": {"limit": 100, "after": after, "before": None}}


def policy(restricted):
    return {"view": "PHID-PROJ-security" if restricted else "users", "edit": "users"}


class Phabricator(StandIn):
    kind = "phabricator"
    has_private_comments = False

    def __init__(self):
        super().__init__()
        self.pastes = {}  # id: (text, author, restricted)
        self.revisions = {}  # id: (task number, status)
        self.spaces = {}  # task number: space
        self.has_merge_edges = True
        self.restricted = set()  # PHIDs of revisions, repositories and projects
        self.parents = {}  # project: its parent
        self.refusals = {}  # method: (code, message), as an application that is closed or uninstalled gives

    def attach(self, ticket, name, content, **fields):
        file = super().attach(ticket, name, content, **fields)
        ticket.description += f" {{F{file.id}, size=full}}"
        return file

    def answer(self, request):
        if request.method != "POST" or not request.path.startswith("/api/"):
            return web_page(404)
        params = json.loads(parse_qs(request.body.decode())["params"][0])
        token = params.pop("__conduit__")["token"]
        try:
            if token != self.token:
                raise ConduitError("ERR-INVALID-AUTH", f'API token "{token}" is not valid.')
            if refusal := self.refusals.get(request.path.removeprefix("/api/")):
                raise ConduitError(*refusal)
            if params.get("limit", 1) > 100:
                raise ConduitError("ERR-INVALID-PAGE-SIZE", "The page is too large.")
            result = getattr(self, request.path.removeprefix("/api/").replace(".", "_"))(params)
        except ConduitError as error:
            return Response({"result": None, "error_code": error.args[0], "error_info": error.args[1]})
        return Response({"result": [] if result == {} else result, "error_code": None, "error_info": None})

    def user_whoami(self, params):
        return {"userName": "user-3"}

    def maniphest_status_search(self, params):
        return {"data": STATUSES}

    def maniphest_search(self, params):
        constraints, size = params["constraints"], min(params["limit"], self.page_cap)
        if constraints.get("modifiedStart") == 0:
            raise ConduitError("ERR-CONDUIT-CORE", "An epoch must be above 0.")

        def order(task):
            return (task.updated if params.get("order") == "outdated" else 0, task.number)

        tasks = [
            task
            for task in sorted(self.tickets.values(), key=order)
            if constraints.get("modifiedStart", 0) <= task.updated <= constraints.get("modifiedEnd", 2**40)
            and task.number in constraints.get("ids", [task.number])
            and all(project == task.project for project in constraints.get("projects", []))
        ]
        if "after" in params:
            if not (last := self.tickets.get(int(params["after"]))) or last.hidden:
                raise ConduitError("ERR-CONDUIT-CORE", f'Cursor "{params["after"]}" names no task.')
            tasks = [task for task in tasks if order(task) > order(last)]
        shown = [task for task in tasks if not task.hidden]
        if len(tasks) > 10 * size and sum(not task.hidden for task in tasks[: 10 * size]) < size:
            raise ConduitError("ERR-CONDUIT-CORE", "The query overheated.")
        after = str(shown[size - 1].number) if len(shown) > size else None
        return page([self._task(task) for task in shown[:size]], after)

    def _task(self, task):
        status = next(status for status in STATUSES if status["value"] == STATUS_VALUES[task.status])
        fields = {
            "name": task.title,
            "description": {"raw": task.description},
            "authorPHID": "PHID-USER-user-1",
            "ownerPHID": None,
            "status": {"value": status["value"], "name": status["name"]},
            "subtype": "default",
            "spacePHID": self.spaces.get(task.number),
            "dateCreated": task.created,
            "dateModified": task.updated,
            "dateClosed": None,
            "policy": policy(task.restricted),
        }
        projects = {"projects": {"projectPHIDs": [f"PHID-PROJ-{task.project}"]}}
        return {
            "id": task.number,
            "phid": f"PHID-TASK-T{task.number}",
            "fields": fields,
            "attachments": projects,
        }

    def maniphest_gettasktransactions(self, params):
        tasks = (task for task in self.visible() if task.number in params["ids"])
        return {str(task.number): rows for task in tasks if (rows := self._transactions(task))}

    def _transactions(self, task):
        """Newest first, with numbers as text. What is sent with a comment comes just before it."""

        def row(number, kind, created=task.created, author="user-1", **fields):
            return {
                "transactionID": str(number),
                "transactionType": kind,
                "oldValue": None,
                "newValue": None,
                "meta": [],
                "comments": None,
                "authorPHID": author if "PHID" in author else f"PHID-USER-{author}",
                "dateCreated": str(created),
            } | fields

        rows = [
            row(1, "core:create", meta={"core.create": True}),
            row(2, "title", meta={"core.create": True}),
        ]
        if task.duplicate_of:
            rows.append(row(3, "mergedinto", newValue=f"PHID-TASK-T{task.duplicate_of}"))
        for file in task.files:
            modes = {f"PHID-FILE-{file.id}": "attach" if file.dragged else "reference"}
            rows.append(
                row(file.id, "core:file", oldValue=[], newValue=modes, meta={"attach.implicit": True})
            )
        for comment in task.comments:
            by = {"created": comment.created, "author": comment.author}
            for number, kind in enumerate(comment.sent_with, comment.id - len(comment.sent_with)):
                subscribers = {"oldValue": [], "newValue": [f"PHID-USER-{comment.author}"]}
                rows.append(row(number, kind, **by, **(subscribers if kind == "core:subscribers" else {})))
            rows.append(row(comment.id, "core:comment", **by, comments=comment.text or None))
        return sorted(rows, key=lambda row: -int(row["transactionID"]))

    def edge_search(self, params):
        tasks = {f"PHID-TASK-T{task.number}": task for task in self.visible()}
        if set(params["sourcePHIDs"]) - set(tasks):
            raise ConduitError("ERR-BAD-SOURCEPHIDS", "A source is not visible.")
        edges = [
            {"sourcePHID": phid, "edgeType": edge_type, "destinationPHID": destination}
            for phid in params["sourcePHIDs"]
            for edge_type, destination in self._edges(tasks[phid])
        ]
        start = int(params.get("after", 0))
        end = start + self.page_cap
        return page(edges[start:end], str(end) if end < len(edges) else None)

    def _edges(self, task):
        if task.duplicate_of and self.has_merge_edges:
            yield "task.duplicate", f"PHID-TASK-T{task.duplicate_of}"
        if task.commit:
            yield "task.commit", f"PHID-CMIT-{task.commit}"
        for revision, (number, _) in self.revisions.items():
            if number == task.number:
                yield "task.revision", f"PHID-DREV-{revision}"

    def phid_query(self, params):
        return {phid: {"name": phid[10:], "uri": f"{self.url}/{phid[10:]}"} for phid in params["phids"]}

    def _object(self, phid, **fields):
        return {"phid": phid, "fields": fields | {"policy": policy(phid in self.restricted)}}

    def diffusion_commit_search(self, params):
        fields = {"message": "Raise the limit\n\nIt was too low.", "repositoryPHID": "PHID-REPO-ops"}
        return page(
            [self._object(phid, identifier=phid[10:], **fields) for phid in params["constraints"]["phids"]]
        )

    def diffusion_repository_search(self, params):
        return page([self._object(phid) for phid in params["constraints"]["phids"]])

    def differential_revision_search(self, params):
        return page(
            [
                self._object(
                    f"PHID-DREV-{number}", title="Raise it", status={"value": status, "closed": True}
                )
                | {"id": number}
                for number, (_, status) in self.revisions.items()
            ]
        )

    def project_search(self, params):
        constraints = params["constraints"]
        names = constraints.get("slugs") or [phid[10:] for phid in constraints["phids"]]
        parents = {name: {"phid": f"PHID-PROJ-{parent}"} for name, parent in self.parents.items()}
        return page(
            [
                self._object(f"PHID-PROJ-{name}", parent=parents.get(name))
                for name in names
                if name in self.projects
            ]
        )

    def paste_search(self, params):
        return page(
            [
                {
                    "id": number,
                    "fields": {
                        "title": "log",
                        "authorPHID": f"PHID-USER-{author}",
                        "policy": policy(restricted),
                    },
                    "attachments": {"content": {"content": text}},
                }
                for number, (text, author, restricted) in self.pastes.items()
                if number in params["constraints"]["ids"]
            ]
        )

    def _files(self):
        return {file.id: file for task in self.tickets.values() for file in task.files}

    def file_search(self, params):
        return page(
            [
                {
                    "id": file.id,
                    "phid": f"PHID-FILE-{file.id}",
                    "fields": {
                        "name": file.name,
                        "size": len(file.content),
                        "policy": {"view": "PHID-USER-user-1"} if file.dragged else policy(file.private),
                    },
                }
                for file in self._files().values()
                if file.id in params["constraints"]["ids"]
            ]
        )

    def file_download(self, params):
        return base64.b64encode(self._files()[int(params["phid"][10:])].content).decode()
