"""Jira Cloud and Data Center. A bad token makes a search anonymous instead of failing it."""

import base64
import json
import re
from datetime import datetime, timedelta, timezone

from tests.ingest.standins.server import Response
from tests.ingest.standins.tracker import StandIn, web_page

ZONE = timezone(timedelta(hours=-8))
RESOLUTIONS = {"fixed": "Fixed", "duplicate": "Duplicate", "wontfix": "Won't Do"}
EMBEDDED_COMMENTS = 2
CLOUD_ID = "00000000-0000-4000-8000-000000000001"
CUSTOM_FIELDS = {
    "Root cause": ("customfield_10050", "textarea"),
    "Cluster": ("customfield_10051", "textfield"),
    "Rank": ("customfield_10052", "gh-lexo-rank"),
}


def moment(seconds):
    return datetime.fromtimestamp(seconds, ZONE).strftime("%Y-%m-%dT%H:%M:%S.000%z")


def error(status, message):
    return Response({"errorMessages": [message], "errors": {}}, status)


class Jira(StandIn):
    kind = "jira"
    deployment = ""
    api = ""
    is_service_desk = False

    def native_id(self, ticket):
        return str(10_000 + ticket.number)

    def answer(self, request):
        self.signed_in = request.headers["Authorization"] == self.authorization()
        path = request.path.removeprefix(self.context_path)
        if path == "/rest/api/2/serverInfo":
            return Response({"deploymentType": self.deployment})
        if file := re.fullmatch(r"(?:/secure/attachment|/rest/api/3/attachment/content)/(\d+).*", path):
            return self._download(int(file[1]), request)
        if not path.startswith(self.api):
            return web_page(404)
        path = path.removeprefix(self.api)
        if path == "/myself":
            return Response({"displayName": "user-3"}) if self.signed_in else error(401, "Log in.")
        if path == "/field":
            fields = [
                {"id": i, "name": name, "schema": {"custom": f"jira:{kind}"}}
                for name, (i, kind) in CUSTOM_FIELDS.items()
            ]
            return Response([{"id": "summary", "name": "Summary"}, *fields])
        if path == "/project":
            return Response([{"key": key, "name": f"Team {key}"} for key in self.projects])
        if path.startswith("/project/"):
            return Response({}) if path[9:] in self.projects else error(404, "No project could be found.")
        if issue := re.fullmatch(r"/issue/(\d+)(.*)", path):
            return self._one_issue(issue[1], issue[2], request)
        return self.post(path, json.loads(request.body))

    def by_id(self):
        return {self.native_id(ticket): ticket for ticket in self.visible(self.signed_in)}

    def matching(self, jql):
        assert jql.lower().count("order by") <= 1
        tickets = sorted(self.by_id().values(), key=lambda ticket: (ticket.created, ticket.number))
        for pattern, keeps in (
            (r"project in \((.*?)\)", lambda ticket, keys: f'"{ticket.project}"' in keys),
            (r"id in \((.*?)\)", lambda ticket, ids: self.native_id(ticket) in ids),
            (r'summary ~ "(.*?)"', lambda ticket, words: words in ticket.title),
            (r"updated >= (\d+)", lambda ticket, since: ticket.updated * 1000 >= int(since)),
            (r"updated < (\d+)", lambda ticket, until: ticket.updated * 1000 < int(until)),
        ):
            if clause := re.search(pattern, jql):
                tickets = [ticket for ticket in tickets if keeps(ticket, clause[1])]
        return tickets

    def issue(self, ticket, names):
        links = [{"type": {"name": "Duplicate"}, "outwardIssue": {"key": f"OPS-{ticket.duplicate_of}"}}]
        comments = self._comments(ticket)
        fields = {
            "summary": ticket.title,
            "description": self.text(ticket.description),
            "status": {
                "name": "Any",
                "statusCategory": {"key": "new" if ticket.status == "open" else "done"},
            },
            "resolution": {"name": RESOLUTIONS[ticket.status]} if ticket.status != "open" else None,
            "created": moment(ticket.created),
            "updated": moment(ticket.updated),
            "project": {
                "key": ticket.project,
                "projectTypeKey": "service_desk" if self.is_service_desk else "software",
            },
            "security": {"name": "Staff"} if ticket.restricted else None,
            "issuelinks": links if ticket.duplicate_of else [],
            "comment": {"comments": comments[-EMBEDDED_COMMENTS:], "total": len(comments)},
            "attachment": [
                {
                    "id": str(file.id),
                    "filename": file.name,
                    "mimeType": file.media_type,
                    "size": len(file.content),
                }
                for file in ticket.files
            ],
        }
        for name, value in ticket.custom.items():
            field, kind = CUSTOM_FIELDS[name]
            fields[field] = self.text(value) if kind == "textarea" else value
        chosen = {name: value for name, value in fields.items() if name in names or "*all" in names}
        return {"id": self.native_id(ticket), "key": f"{ticket.project}-{ticket.number}", "fields": chosen}

    def _comments(self, ticket, expand=""):
        return [
            {
                "id": str(comment.id),
                "author": {"displayName": comment.author},
                "body": self.text(comment.text),
                "created": moment(comment.created),
            }
            | self._privacy(comment, expand)
            for comment in ticket.comments
        ]

    def _privacy(self, comment, expand):
        if not self.is_service_desk:
            return {"visibility": {"type": "role", "value": "Staff"}} if comment.private else {}
        if self.deployment == "Cloud":
            return {"jsdPublic": not comment.private}
        properties = [{"key": "sd.public.comment", "value": {"internal": comment.private}}]
        return {"properties": properties} if expand == "properties" else {}

    def _one_issue(self, native_id, part, request):
        if not (ticket := self.by_id().get(native_id)):
            return error(404, "There is no such issue.")
        if part == "/remotelink":
            urls = ["https://wiki.example.org/page", f"https://git.example.org/ops/commit/{ticket.commit}"]
            return Response([{"object": {"url": url, "title": "Raise the limit"}} for url in urls])
        if part == "/comment":
            comments, start = self._comments(ticket, request.param("expand")), int(request.param("startAt"))
            return Response({"comments": comments[start : start + self.page_cap], "total": len(comments)})
        return Response(self.issue(ticket, request.param("fields").split(",")))

    def _download(self, file_id, request):
        if self.deployment == "Cloud" and request.param("redirect") != "false":
            return Response(status=303, headers={"Location": f"{self.url}/media"})
        [file] = [file for ticket in self.tickets.values() for file in ticket.files if file.id == file_id]
        return Response(file.content, headers={"Content-Type": file.media_type})


class JiraDataCenter(Jira):
    deployment, api, context_path = "Server", "/rest/api/2", "/jira"

    def authorization(self):
        return f"Bearer {self.token}"

    def text(self, text):
        return text

    def post(self, path, body):
        jql, start = body["jql"], body.get("startAt", 0)
        if jql.startswith("id in") and set(re.findall(r"\d+", jql)) - set(self.by_id()):
            return error(400, "An issue does not exist.")
        tickets = self.matching(jql)
        shown = tickets[start : start + min(body["maxResults"], self.page_cap)]
        return Response({"issues": [self.issue(t, body["fields"]) for t in shown], "total": len(tickets)})


class JiraCloud(Jira):
    deployment, api, username = "Cloud", "/rest/api/3", "user-3@example.org"
    scoped_token = False
    failing = ()

    def authorization(self):
        return "Basic " + base64.b64encode(f"{self.username}:{self.token}".encode()).decode()

    def text(self, text):
        paragraph = {"type": "paragraph", "content": [{"type": "text", "text": text}]}
        return {"type": "doc", "version": 1, "content": [paragraph]}

    def answer(self, request):
        """It plays Atlassian's gateway too."""
        if request.path == "/_edge/tenant_info":
            return Response({"cloudId": CLOUD_ID})
        if request.path.startswith(f"/ex/jira/{CLOUD_ID}"):
            request.target = request.target.removeprefix(f"/ex/jira/{CLOUD_ID}")
        elif self.scoped_token and "Authorization" in request.headers:
            return error(401, "Not here.")
        return super().answer(request)

    def post(self, path, body):
        if path == "/issue/bulkfetch":
            tickets = {key: ticket for key, ticket in self.by_id().items() if key in body["issueIdsOrKeys"]}
            issues = [self.issue(t, body["fields"]) for key, t in tickets.items() if key not in self.failing]
            return Response(
                {"issues": issues, "issueErrors": [{"id": k} for k in tickets if k in self.failing]}
            )
        if path != "/search/jql":
            return error(410, "This API has been removed.")
        if body["jql"].strip().startswith("ORDER BY"):
            return error(400, "The query has no restriction.")
        after = json.loads(body.get("nextPageToken", "[0, 0]"))
        tickets = [ticket for ticket in self.matching(body["jql"]) if [ticket.created, ticket.number] > after]
        shown = tickets[: self.page_cap]
        page = {"issues": [self.issue(ticket, body.get("fields", [])) for ticket in shown]}
        if len(shown) < len(tickets):
            page["nextPageToken"] = json.dumps([shown[-1].created, shown[-1].number])
        return Response(page)
