"""Confluence Cloud and Data Center. A ticket is a page, and its project is the space."""

import base64
import json
import re
from urllib.parse import urlencode

from tests.ingest.standins.jira import CLOUD_ID
from tests.ingest.standins.server import Response
from tests.ingest.standins.tracker import StandIn, epoch, iso, web_page

# Queries are read in this zone, so a page is found only by a date that is hours earlier.
ZONE = "-11:00"


def error(status, message):
    return Response({"statusCode": status, "message": message}, status)


class Confluence(StandIn):
    kind = "confluence"
    body_cap = 3  # of pages with their bodies in one reply

    def __init__(self):
        super().__init__()
        self.parents = {}  # page number: its parent's
        self.labels = {}
        self.archived = set()

    def summary(self, ticket):
        return ticket.title, "open", []

    def answer(self, request):
        self.signed_in = request.headers["Authorization"] == self.authorization()
        if not request.path.startswith(api := f"{self.context_path}/rest/api/"):
            return web_page(404)
        pages = {str(page.number): page for page in self.visible(self.signed_in)}
        match request.path.removeprefix(api).split("/"):
            case ["user", "current"]:
                return Response(
                    {"type": "known", "displayName": "user-3"} if self.signed_in else {"type": "anonymous"}
                )
            case ["content", "search"]:
                return self.search(request)
            case ["content", number] if number in pages:
                return Response(self.page(pages[number], request))
            case ["content", number, "restriction", "byOperation"] if number in pages:
                return Response(self.restrictions(pages[number]))
        return error(404, "No content found.")

    def search(self, request):
        pages = [page for page in self.visible(self.signed_in) if page.number not in self.archived]
        for pattern, keeps in (
            (r"space in \((.*?)\)", lambda page, keys: f'"{page.project}"' in keys),
            (r"label in \((.*?)\)", lambda page, names: f'"{self.labels.get(page.number)}"' in names),
            (r"id in \((.*?)\)", lambda page, ids: str(page.number) in ids.split(", ")),
            (r'lastmodified >= "(.*?)"', lambda page, since: page.updated >= epoch(since + ZONE, 0)),
        ):
            if clause := re.search(pattern, request.param("cql")):
                pages = [page for page in pages if keeps(page, clause[1])]
        if "ancestors.restrictions" in request.param("expand"):
            return error(404, "An ancestor is a draft.")
        pages.sort(key=lambda page: (-page.created, -page.number))
        cap = self.body_cap if "body" in request.param("expand") else self.page_cap
        shown, following = self.cut(pages, min(cap, int(request.param("limit"))), request)
        links = {"next": f"/rest/api/content/search?{urlencode(following)}"} if following else {}
        return Response({"results": [self.page(page, request) for page in shown], "_links": links})

    def page(self, page, request):
        ancestors, number = [], page.number
        while number := self.parents.get(number):
            ancestors.insert(0, {"id": str(number), "title": "Parent"})
        parts = {
            "body": {"storage": {"value": page.description}},
            "version": {"when": iso(page.updated)},
            "space": {"key": page.project},
            "history": {"createdDate": iso(page.created), "createdBy": {"displayName": "user-1"}},
            "ancestors": ancestors,
            "metadata": {"labels": {"results": [{"name": self.labels.get(page.number, "any")}]}},
            "restrictions": self.restrictions(page),
        }
        return {
            "id": str(page.number),
            "title": page.title,
            "status": "archived" if page.number in self.archived else "current",
            "_links": {"webui": f"/spaces/{page.project}/pages/{page.number}"},
            **{name: part for name, part in parts.items() if name in request.param("expand")},
        }

    def restrictions(self, page):
        groups = [{"name": "staff"}] if page.restricted else []
        return {"read": {"restrictions": {"user": {"results": []}, "group": {"results": groups}}}}


class ConfluenceDataCenter(Confluence):
    context_path = "/confluence"

    def authorization(self):
        return f"Bearer {self.token}"

    def cut(self, pages, size, request):
        """Its link to the next page never moves on."""
        start = int(request.param("start", 0))
        return pages[start : start + size], {"start": start} if start + size < len(pages) else None


class ConfluenceCloud(Confluence):
    context_path, username = "/wiki", "user-3@example.org"
    scoped_token = False

    def authorization(self):
        return "Basic " + base64.b64encode(f"{self.username}:{self.token}".encode()).decode()

    def answer(self, request):
        """It plays Atlassian's gateway too."""
        if request.path == "/_edge/tenant_info":
            return Response({"cloudId": CLOUD_ID})
        if request.path.startswith(gateway := f"/ex/confluence/{CLOUD_ID}"):
            request.target = request.target.removeprefix(gateway)
        elif self.scoped_token:
            return error(403, "Not here.")
        return super().answer(request)

    def cut(self, pages, size, request):
        """It ignores `start`."""
        after = json.loads(request.param("cursor", "[9999999999, 0]"))
        pages = [page for page in pages if [page.created, page.number] < after]
        last = pages[size - 1] if size < len(pages) else None
        return pages[:size], last and {"cursor": json.dumps([last.created, last.number])}
