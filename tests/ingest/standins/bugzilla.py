"""Bugzilla's REST API. Each variant reads the key from one place, and ignores it in the others."""

import base64
import re
from datetime import datetime

from tests.ingest.standins.server import Response
from tests.ingest.standins.tracker import StandIn, iso, web_page

RESOLUTIONS = {"open": "", "fixed": "FIXED", "duplicate": "DUPLICATE", "wontfix": "WONTFIX"}
STATUS_OF_CODE = {101: 404, 102: 401, 410: 401, 32614: 404}
LOCAL_ZONE = "+14:00"


class BugzillaError(Exception):
    pass


class Bugzilla(StandIn):
    kind = "bugzilla"
    version = "5.2"
    root = "/rest"

    def key_in(self, request):
        return request.param("api_key")

    def whoami(self):
        raise BugzillaError(32614)

    def answer(self, request):
        if not request.path.startswith(f"{self.root}/") or "json" not in request.headers["Accept"]:
            return web_page(404)
        key = self.key_in(request)
        self.signed_in = key == self.token
        try:
            if key and not self.signed_in:
                raise BugzillaError(306)
            return Response(self._route(request.path.removeprefix(self.root), request))
        except BugzillaError as error:
            [code] = error.args
            body = {
                "error": True,
                "code": code,
                "message": f"Error {code} with the key {key}.",
                "documentation": "",
            }
            return Response(body, STATUS_OF_CODE.get(code, 400))

    def _route(self, path, request):
        match path.split("/")[1:]:
            case ["version"]:
                return {"version": self.version}
            case ["time"]:
                return {"db_time": iso(self.now())}
            case ["whoami"]:
                return self.whoami()
            case ["product"]:
                return {
                    "products": [{"name": name} for name in request.query["names"] if name in self.projects]
                }
            case ["bug"]:
                return {"bugs": [self._bug(bug, request) for bug in self._search(request)]}
            case ["bug", "attachment", number]:
                [file] = [f for bug in self.tickets.values() for f in bug.files if f.id == int(number)]
                return {
                    "bugs": {},
                    "attachments": {number: {"data": base64.b64encode(file.content).decode()}},
                }
            case ["bug", number]:
                return {"bugs": [self._bug(self._get(number), request)]}
            case ["bug", number, part]:
                assert part == "comment" or request.param("exclude_fields") == "data"
                describe = self._comments if part == "comment" else self._attachments
                bugs = {n: describe(self._get(n)) for n in [number, *request.query.get("ids", [])]}
                return {"bugs": bugs, f"{part}s": {}}

    def _get(self, number):
        if not (bug := self.tickets.get(int(number))):
            raise BugzillaError(101)
        if bug not in self.visible(self.signed_in):
            raise BugzillaError(102)
        return bug

    def _search(self, request):
        query, bugs = request.query, self.visible(self.signed_in)
        if "id" in query:
            bugs = [bug for bug in bugs if str(bug.number) in request.param("id").split(",")]
        if "product" in query:
            bugs = [bug for bug in bugs if bug.project in query["product"]]
        if since := request.param("last_change_time"):
            assert re.fullmatch(r"[\d-]+T[\d:]+Z", since)
            bugs = [bug for bug in bugs if iso(bug.updated) >= since]
        if request.param("f1") == "bug_id":
            bugs = [bug for bug in bugs if bug.number > int(request.param("v1"))]
        if request.param("f2") == "delta_ts":
            until = datetime.fromisoformat(request.param("v2") + LOCAL_ZONE).timestamp()
            bugs = [bug for bug in bugs if bug.updated < until]
        return bugs[: min(int(request.param("limit", 20)), self.page_cap)]

    def _bug(self, bug, request):
        fields = {
            "id": bug.number,
            "summary": bug.title,
            "status": "TRIAGED" if bug.status == "open" else "SHIPPED",
            "resolution": RESOLUTIONS[bug.status],
            "is_open": bug.status == "open",
            "dupe_of": bug.duplicate_of,
            "product": bug.project,
            "component": "Queue",
            "severity": "normal",
            "keywords": [],
            "assigned_to": "user-2@example.org",
            "target_milestone": "3.1" if bug.status == "fixed" else "---",
            "see_also": [f"https://git.example.org/ops/commit/{bug.commit}"] if bug.commit else [],
            "groups": ["staff"] if bug.restricted else [],
            "creator": "user-1@example.org",
            "creation_time": iso(bug.created),
            "last_change_time": iso(bug.updated),
        }
        return {name: fields[name] for name in request.param("include_fields").split(",") if name in fields}

    def _comments(self, bug):
        first = {
            "id": 90_000 + bug.number,
            "count": 0,
            "text": bug.description,
            "creator": "user-1@example.org",
            "creation_time": iso(bug.created),
            "is_private": False,
            "tags": [],
        }
        rest = [
            {
                "id": comment.id,
                "count": count,
                "text": comment.text,
                "creator": comment.author,
                "creation_time": iso(comment.created),
                "is_private": comment.private,
                "tags": comment.tags,
            }
            for count, comment in enumerate(bug.comments, 1)
        ]
        if bug.duplicate_of:
            line = f"\n\n*** This bug has been marked as a duplicate of bug {bug.duplicate_of} ***"
            rest.append(first | {"id": 80_000 + bug.number, "count": len(rest) + 1, "text": line})
        return {"comments": [first, *(row for row in rest if self.signed_in or not row["is_private"])]}

    def _attachments(self, bug):
        return [
            {
                "id": file.id,
                "file_name": file.name,
                "summary": file.name,
                "creator": "user-1@example.org",
                "creation_time": iso(bug.created),
                "content_type": file.media_type,
                "size": len(file.content),
                "is_patch": int(file.name.endswith(".patch")),
                "is_obsolete": 0,
                "is_private": int(file.private),
            }
            for file in bug.files
        ]


class MozillaBugzilla(Bugzilla):
    version = "20260105.1"

    def key_in(self, request):
        return request.headers["X-BUGZILLA-API-KEY"]

    def whoami(self):
        if not self.signed_in:
            raise BugzillaError(410)
        return {"name": "user-3"}


class RedHatBugzilla(MozillaBugzilla):
    version = "5.0.4.rh99"
    page_cap = 20

    def key_in(self, request):
        assert "api_key" not in request.query
        return request.headers.get("Authorization", "").removeprefix("Bearer ")
