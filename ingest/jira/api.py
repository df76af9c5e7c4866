"""Signing in to Jira Cloud or Data Center, and calling it."""

from ingest.records import Record
from ingest.remote import atlassian
from ingest.remote.errors import CredentialsRefused, Declined, LockedOut, Unusable
from ingest.remote.http import MAX_REPLY_BYTES, Http, Parameters, Reply
from ingest.remote.protocol import Account, Site
from ingest.remote.replies import NOT_THE_API, as_record
from ingest.remote.rest import complaint_in

REFUSED = "Jira refused the token. It may have expired or been revoked."


class JiraApi:
    def __init__(self, http: Http, site: Site) -> None:
        self._http, self._site = http, site
        self._base = site.origin
        self._headers = atlassian.authorization(http, site)
        self.is_cloud = False

    def sign_in(self) -> Account:
        url = f"{self._site.origin}/rest/api/2/serverInfo"
        # Without credentials first, as a site refuses a scoped token even here.
        reply = self._http.request(url)
        if reply.status in {401, 403}:
            reply = self._checked(self._http.request(url, headers=self._headers))
        server = as_record(reply.json())
        if reply.status != 200 or not (server.get("deploymentType") or server.get("version")):
            raise Unusable(NOT_THE_API)
        self.is_cloud = server.get("deploymentType") == "Cloud"
        if self.is_cloud and self._site.token and not self._site.username:
            raise CredentialsRefused("Jira Cloud needs the account's e-mail address beside its token.")
        try:
            return Account(self.whoami(), reply.sent)
        except CredentialsRefused as error:
            may_be_scoped = self.is_cloud and not isinstance(error, LockedOut)
            if not (
                gateway := may_be_scoped and atlassian.gateway_for(self._http, self._site.origin, "jira")
            ):
                raise
        self._base = gateway
        return Account(self.whoami(), reply.sent)

    def whoami(self) -> str:
        """An expired token makes searches anonymous without failing them. This call does fail."""
        if not self._site.token:
            return ""
        try:
            account = self.record("/myself")
        except Declined:
            raise CredentialsRefused(REFUSED) from None
        if not (name := account.word("displayName") or account.word("name") or account.word("accountId")):
            raise CredentialsRefused(REFUSED)
        return name

    def record(self, path: str, params: Parameters | None = None, json: object = None) -> Record:
        return as_record(self.call(path, params, json).json())

    def call(self, path: str, params: Parameters | None = None, json: object = None) -> Reply:
        return self.fetch(f"/rest/api/{3 if self.is_cloud else 2}{path}", params, json)

    def fetch(
        self, path: str, params: Parameters | None = None, json: object = None, limit: int = MAX_REPLY_BYTES
    ) -> Reply:
        url, headers = self._base + path, self._headers | {"Accept": "application/json, */*;q=0.5"}
        return self._checked(self._http.request(url, headers=headers, params=params, json=json, limit=limit))

    def _checked(self, reply: Reply) -> Reply:
        if reply.status == 403 and "X-Authentication-Denied-Reason" in reply.headers:
            raise LockedOut("Jira has locked the account. Log in to it in a browser, then sync again.")
        if reply.status == 401 or "AUTHENTICATED_FAILED" in reply.headers.get("X-Seraph-LoginReason", ""):
            raise CredentialsRefused(REFUSED if self._site.token else "This Jira needs a token.")
        if reply.status >= 300:
            cause = self._http.quote(complaint_in(reply))
            raise Declined(f"Jira declined the request (HTTP {reply.status}). {cause}".strip(), reply.status)
        return reply
