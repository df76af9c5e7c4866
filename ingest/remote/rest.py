"""A JSON API that says no by its status and pages by a Link header, as code hosts and wikis have."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from urllib.parse import urlsplit

from ingest.records import InvalidRecord, Record
from ingest.remote.errors import CredentialsRefused, Declined, Unavailable, Unusable
from ingest.remote.http import Http, Parameters, Reply
from ingest.remote.replies import as_record, as_rows

NEXT_LINK = re.compile(r'<([^<>]*)>;\s*rel="next"')


class RestApi:
    def __init__(self, http: Http, name: str, base: str, headers: Mapping[str, str]) -> None:
        self.http, self.name, self.base, self._headers = http, name, base, headers

    def call(self, path: str, params: Parameters | None = None, json: object = None) -> Reply:
        reply = self.http.request(self.base + path, headers=self._headers, params=params, json=json)
        if reply.status == 401:
            raise CredentialsRefused(f"{self.name} refused the token. It may be missing, expired or revoked.")
        if reply.status >= 300:
            cause = self.http.quote(complaint_in(reply))
            raise Declined(
                f"{self.name} declined the request (HTTP {reply.status}). {cause}".strip(), reply.status
            )
        return reply

    def record(self, path: str, params: Parameters | None = None) -> Record:
        return as_record(self.call(path, params).json())

    def rows(self, path: str, params: Parameters | None = None) -> list[Record]:
        return as_rows(self.call(path, params).json())

    def page(self, path: str, query: str) -> tuple[list[Record], str]:
        """The rows, and the query of the next page. Only that is taken from the link, never its host."""
        reply = self.call(f"{path}?{query}")
        link = NEXT_LINK.search(reply.headers.get("Link", ""))
        following = urlsplit(link[1]).query if link else ""
        if following == query:
            raise Unusable(f"{self.name} keeps sending the same page.")
        return as_rows(reply.json()), following

    def all_rows(self, path: str, query: str) -> Iterator[Record]:
        """A short or empty page is not the end, as rows may be filtered out after paging."""
        while query:
            rows, query = self.page(path, query)
            yield from rows


def complaint_in(reply: Reply) -> str:
    """What a refusal says, as Jira words it or as the others do."""
    with suppress(Unusable, Unavailable, InvalidRecord):
        body = as_record(reply.json())
        if said := body.get("message") or body.get("error"):
            return str(said)
        return " ".join([*body.words("errorMessages"), *map(str, body.child("errors").fields.values())])
    return ""
