"""GitHub Enterprise and Gitea. A ticket's project is its label, and pull requests are listed among issues."""

import json

from tests.ingest.standins.server import Response
from tests.ingest.standins.tracker import StandIn, epoch, iso, next_link, web_page

REASONS = {"open": None, "fixed": "completed", "duplicate": "duplicate", "wontfix": "not_planned"}


def error(status, message):
    return Response({"message": message}, status)


class Forge(StandIn):
    scope = "labels"
    context_path = "/ops/queue"
    has_private_comments = has_restricted_tickets = False
    api = scheme = ""

    def __init__(self):
        super().__init__()
        self.repository = "ops/queue"
        self.pull_requests = set()  # the numbers of the tickets that are
        self.transferred = set()

    def answer(self, request):
        if request.headers["Authorization"] not in {None, f"{self.scheme} {self.token}"}:
            return error(401, "Bad credentials")
        if not request.path.startswith(self.api):
            return self.elsewhere(request)
        match request.path.removeprefix(self.api).split("/")[1:]:
            case ["user"]:
                return Response({"login": "user-3"})
            case ["repos", owner, name, *rest] if f"{owner}/{name}" == self.repository:
                return self.in_repository(rest, request)
        return self.elsewhere(request)

    def elsewhere(self, request):
        return error(404, "Not Found") if request.path.startswith("/api/") else web_page(404)

    def in_repository(self, path, request):
        if not path:
            return Response({"full_name": self.repository})
        if path == ["issues"]:
            return self.search(request)
        ticket = self.tickets.get(int(path[1]))
        if ticket is None or ticket.hidden:
            return self.missing(ticket)
        return getattr(self, path[2])(ticket, request) if path[2:] else Response(self.issue(ticket))

    def matching(self, request, label):
        start, end = epoch(request.param("since"), 0), epoch(request.param("before"), 2**40)
        return [
            ticket
            for ticket in sorted(self.visible(), key=lambda ticket: (-ticket.created, -ticket.number))
            if start <= ticket.updated <= end
            and label in {"", ticket.project}
            and (request.param("state") == "all" or ticket.status == "open")
            and ticket.number not in self.transferred
        ]

    def issue(self, ticket):
        return {
            "number": ticket.number,
            "title": ticket.title,
            "body": ticket.description or None,
            "state": "open" if ticket.status == "open" else "closed",
            "labels": [{"name": ticket.project}],
            "user": {"login": "user-1"},
            "comments": len(self.rows(ticket)),
            "created_at": iso(ticket.created),
            "updated_at": iso(ticket.updated),
            "html_url": "https://wrong.example.org/",
        }

    def rows(self, ticket):
        return [
            {"id": c.id, "body": c.text, "user": {"login": c.author}, "created_at": iso(c.created)}
            for c in ticket.comments
        ]


class GitHub(Forge):
    kind, api, scheme = "github", "/api/v3", "Bearer"
    closer = None  # in place of a ticket's commit
    graphql_errors = ()

    def answer(self, request):
        assert request.headers["X-GitHub-Api-Version"] == "2022-11-28"
        return super().answer(request)

    def elsewhere(self, request):
        if request.path == "/api/graphql":
            return self.graphql(request)
        if request.path.startswith(f"{self.api}/repos/ops/queue") and self.repository:
            moved = request.target.replace("ops/queue", self.repository)
            return Response(b"", 301, {"Location": moved})
        if request.path.startswith(f"{self.api}/repos/other/place/issues/"):
            return Response(
                {"number": 1, "title": "Moved", "repository_url": f"{self.api}/repos/other/place"}
            )
        return super().elsewhere(request)

    def in_repository(self, path, request):
        if path[1:] and int(path[1]) in self.transferred:
            return Response(b"", 301, {"Location": f"{self.api}/repos/other/place/issues/1"})
        return super().in_repository(path, request)

    def missing(self, ticket):
        return error(404, "Not Found") if ticket else error(410, "This issue was deleted")

    def search(self, request):
        if request.param("page"):
            return error(422, "Pagination with the page parameter is not supported for large datasets")
        after = json.loads(request.param("after", "[9999999999, 0]"))
        found = [t for t in self.matching(request, request.param("labels")) if [t.created, t.number] < after]
        shown = found[: min(int(request.param("per_page")), self.page_cap)]
        link = {}
        if len(shown) < len(found):
            cursor = json.dumps([shown[-1].created, shown[-1].number])
            link = next_link("https://wrong.example.org/repositories/7/issues", request, after=cursor)
        return Response([self.issue(ticket) for ticket in shown], headers=link)

    def issue(self, ticket):
        extra = {
            "state_reason": REASONS[ticket.status],
            "repository_url": f"{self.api}/repos/{self.repository}",
        }
        if ticket.number in self.pull_requests:
            extra["pull_request"] = {"url": "any"}
        return super().issue(ticket) | extra

    def comments(self, ticket, request):
        page, rows = int(request.param("page", 1)), self.rows(ticket)
        link = next_link(request.path, request, page=page + 1) if page * self.page_cap < len(rows) else {}
        return Response(rows[(page - 1) * self.page_cap : page * self.page_cap], headers=link)

    def graphql(self, request):
        if not request.headers["Authorization"]:
            return error(401, "This endpoint requires you to be authenticated.")
        ticket = self.tickets.get(json.loads(request.body)["variables"]["number"])
        if self.graphql_errors or not ticket:
            return Response({"data": None, "errors": self.graphql_errors or [{"type": "NOT_FOUND"}]})
        here = {"repository": {"nameWithOwner": self.repository, "isPrivate": True}}
        commit = (
            {"oid": ticket.commit, "messageHeadline": "Raise the limit", **here} if ticket.commit else None
        )
        events = [{"__typename": "ClosedEvent", "closer": self.closer or commit}]
        if ticket.duplicate_of:
            events.append(
                {"__typename": "MarkedAsDuplicateEvent", "canonical": {"number": ticket.duplicate_of, **here}}
            )
        return Response({"data": {"repository": {"issue": {"timelineItems": {"nodes": events}}}}})


class Gitea(Forge):
    kind, api, scheme = "gitea", "/api/v1", "token"
    page_cap = 50

    def missing(self, ticket):
        return error(404, "not found")

    def search(self, request):
        label = request.param("labels")
        found = self.matching(request, label if label in self.projects else "")
        if request.param("type") == "issues":
            found = [ticket for ticket in found if ticket.number not in self.pull_requests]
        size, page = min(int(request.param("limit")), self.page_cap), int(request.param("page", 1))
        rows = [self.issue(ticket) for ticket in found[(page - 1) * size : page * size]]
        return Response(rows, headers={"X-Total-Count": len(found)})

    def issue(self, ticket):
        labels = [ticket.project, *(["Reviewed/Won't Fix"] if ticket.status == "wontfix" else [])]
        return super().issue(ticket) | {"pull_request": None, "labels": [{"name": name} for name in labels]}

    def rows(self, ticket):
        said = [{"id": 1, "body": f"Duplicate of #{ticket.duplicate_of}"}] if ticket.duplicate_of else []
        return super().rows(ticket) + said

    def comments(self, ticket, request):
        return Response(self.rows(ticket))

    def timeline(self, ticket, request):
        link = f'<a href="/{self.repository}/commit/{ticket.commit}">Raise the limit</a>'
        events = [{"type": "commit_ref", "ref_commit_sha": ticket.commit, "body": link}, {"type": "close"}]
        dated = [event | {"created_at": iso(ticket.updated)} for event in events]
        return Response(dated if request.param("page") == "1" else None)
