"""GitLab, with one project in one group. A ticket's project is its label."""

from urllib.parse import unquote

from tests.ingest.standins.server import Response
from tests.ingest.standins.tracker import StandIn, epoch, iso, next_link, web_page


def error(status, message):
    return Response({"message": f"{status} {message}"}, status)


class GitLab(StandIn):
    kind, scope = "gitlab", "labels"
    context_path = "/ops/queue"
    api = "/api/v4"
    internal = "internal"  # what a note's flag is called
    max_offset = 1000

    def __init__(self):
        super().__init__()
        self.extra = {}  # fields by ticket number
        self.merge_requests = []
        self.unreadable = set()  # ids of notes
        self.is_archived = False

    def native_id(self, ticket):
        return f"7/{ticket.number}"

    def answer(self, request):
        if not request.path.startswith(self.api):
            return web_page(404)
        if request.headers["PRIVATE-TOKEN"] != self.token:
            return error(401, "Unauthorized")
        match [unquote(part) for part in request.path.removeprefix(self.api).split("/")[1:]]:
            case ["user"]:
                return Response({"username": "user-3"})
            case ["projects", "ops/queue"]:
                return Response({"id": 7, "path_with_namespace": "ops/queue"})
            case ["groups", "ops"]:
                return Response({"id": 3, "full_path": "ops"})
            case ["groups", "3", "issues"] if self.is_archived and request.param("non_archived") != "false":
                return Response([])
            case ["projects", "7", "issues"] | ["groups", "3", "issues"]:
                return self.search(request)
            case ["projects", "7", "issues", iid, *part] if self.tickets.get(int(iid)) in self.visible():
                ticket = self.tickets[int(iid)]
                return getattr(self, part[0])(ticket, request) if part else Response(self.issue(ticket))
        return error(404, "Not Found")

    def paged(self, rows, request, keep=lambda row: True):
        size, page = min(int(request.param("per_page")), self.page_cap), int(request.param("page", 1))
        if (page - 1) * size > self.max_offset:
            return error(405, "Offset pagination has a maximum allowed offset")
        link = next_link(request.path, request, page=page + 1) if page * size < len(rows) else {}
        return Response(list(filter(keep, rows[(page - 1) * size : page * size])), headers=link)

    def search(self, request):
        start, end = epoch(request.param("updated_after"), 0), epoch(request.param("updated_before"), 2**40)
        found = [
            self.issue(ticket)
            for ticket in sorted(self.visible(), key=lambda ticket: (ticket.created, ticket.number))
            if start <= ticket.updated <= end
            and ticket.created >= epoch(request.param("created_after"), 0)
            and request.param("labels") in {"", ticket.project}
        ]
        return self.paged(found, request)

    def issue(self, ticket):
        original = (
            ticket.duplicate_of
            and f"https://wrong.example.org/api/v4/projects/7/issues/{ticket.duplicate_of}"
        )
        return {
            "id": 5000 + ticket.number,
            "iid": ticket.number,
            "project_id": 7,
            "title": ticket.title,
            "description": ticket.description,
            "state": "opened" if ticket.status == "open" else "closed",
            "labels": [ticket.project, *(["workflow::wontfix"] if ticket.status == "wontfix" else [])],
            "issue_type": "issue",
            "severity": "UNKNOWN",
            "confidential": ticket.restricted,
            "author": {"username": "user-1"},
            "created_at": iso(ticket.created),
            "updated_at": iso(ticket.updated),
            "references": {"full": f"ops/queue#{ticket.number}"},
            "_links": {"closed_as_duplicate_of": original},
        } | self.extra.get(ticket.number, {})

    def notes(self, ticket, request):
        rows = [
            {
                "id": comment.id,
                "body": comment.text,
                "author": {"username": comment.author},
                "created_at": iso(comment.created),
                "system": False,
                self.internal: comment.private,
            }
            for comment in ticket.comments
        ]
        system = f"closed via commit {ticket.commit}" if ticket.commit else "changed the description"
        rows.append({"id": 1, "body": system, "system": True})
        return self.paged(rows, request, keep=lambda row: row["id"] not in self.unreadable)

    def closed_by(self, ticket, request):
        return self.paged(self.merge_requests, request)
