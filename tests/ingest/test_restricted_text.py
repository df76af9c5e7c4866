"""Every way in against every way out. One bug is public, becomes restricted, and then arrives by every way."""

import io
import json
from datetime import timedelta
from email.utils import format_datetime
from itertools import count

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.utils import timezone

from incidents.digests.forms import configure_subscription
from incidents.models import Incident
from incidents.notifications.dispatch import dispatch
from incidents.notifications.forms import configure_destination
from incidents.reader.models import Reading
from incidents.reader.readings import read_next, want
from incidents.storage import refresh_statistics
from ingest.files.models import Upload
from ingest.files.uploads import import_next_step
from ingest.models import Connection
from seenbefore.operations.archive import write_archive
from tests.ingest.standins.bugzilla import Bugzilla
from tests.ingest.standins.server import Response
from tests.ingest.standins.syncing import connect, sync
from tests.support.alerts import CPUSET_ERROR, fire, incoming
from tests.support.chat import chat_server

pytestmark = pytest.mark.django_db(transaction=True)

TITLE = "Jobs cannot join their cpuset"
SECRET = "quokka"
COMMENT = f"Fixed by setting cgroup.clone_children to 1 on the {SECRET} nodes."
TICKET, NOTE = "ticket", "comment"
WAYS_IN = ["sync", "export", "mail", "saved_page", "upload", "api"]


class WaysIn:
    """Each brings a newer copy of the bug, which shows that `marked` is restricted, or shows nothing."""

    def __init__(self, bugzilla, folder, admin, api):
        self.bugzilla, self.folder, self._admin, self._api = bugzilla, folder, admin, api
        self.bug = bugzilla.create(TITLE, description=CPUSET_ERROR, status="fixed")
        self.note = bugzilla.comment(self.bug, COMMENT)
        self.url = f"{bugzilla.url}/show_bug.cgi?id=1"
        self._dates = (timezone.now() + timedelta(minutes=number) for number in count(1))

    def sync(self, marked=None, **settings):
        self.bug.restricted |= marked == TICKET
        self.note.private |= marked == NOTE
        # Unless it is the sync that tells, its account cannot see what is restricted.
        connect(self.bugzilla, **settings)
        if not marked:
            Connection.objects.update(token="")
        return sync(Connection.objects.get(), reread=True)

    def export(self, marked=None):
        self._ingest("bug.xml", self._xml(marked))

    def upload(self, marked=None):
        self._admin.post("/upload", {"exports": [SimpleUploadedFile("bug.xml", self._xml(marked).encode())]})
        while import_next_step(Upload.objects.latest("pk").pk):
            pass

    def mail(self, marked=None):
        marks = {
            TICKET: "   What |Removed |Added\n------------------------\n  Group| |staff\n",
            NOTE: "Comment #1 is private\n",
        }
        self._ingest(
            "bug.eml",
            f"From: bugzilla-daemon@example.org\nSubject: [Bug 1] {TITLE}\nDate: {format_datetime(next(self._dates))}\n\n"
            f"{self.url}\n\n{marks.get(marked, '')}\n--- Comment #1 from user-2 ---\n{COMMENT.replace(' on ', chr(10) + 'on ')}\n",
        )

    def saved_page(self, marked=None):
        """It names no origin."""
        groups = "Only users in all of the selected groups can view this bug:\n Staff\nUsers in the roles selected below can always view this bug:\n"
        now = f"{next(self._dates):%Y-%m-%d %H:%M:%S} UTC"
        self._ingest(
            "bug.txt",
            f"Bugzilla – Bug 1\t{TITLE}\tLast modified: {now}\nBug 1 - {TITLE}\nStatus:\tRESOLVED FIXED\nProduct:\tOPS\n"
            f"{groups if marked else ''}\nDescriptionuser-1 {now}\n{CPUSET_ERROR}\nComment 1user-2 {now}\n{COMMENT}\n",
        )

    def api(self, marked=None):
        comment = {"body": COMMENT} | ({"private": True} if marked == NOTE else {})
        ticket = {
            "key": "1",
            "title": TITLE,
            "url": self.url,
            "tracker": "bugzilla",
            "description": CPUSET_ERROR,
        }
        ticket |= {"status": "fixed", "updated": next(self._dates).isoformat(), "comments": [comment]}
        assert (
            self._api.post(
                "/api/v1/incidents", ticket | ({"restricted": True} if marked == TICKET else {})
            ).status_code
            < 300
        )

    def _xml(self, marked):
        return f"""<bugzilla version="5.2" urlbase="{self.bugzilla.url}/"><bug>
            <bug_id>1</bug_id><short_desc>{TITLE}</short_desc><delta_ts>{next(self._dates):%Y-%m-%d %H:%M:%S} +0000</delta_ts>
            <bug_status>RESOLVED</bug_status><resolution>FIXED</resolution>{"<group>staff</group>" if marked == TICKET else ""}
            <long_desc><commentid>9</commentid><comment_count>0</comment_count><thetext>{CPUSET_ERROR}</thetext></long_desc>
            <long_desc isprivate="{int(marked == NOTE)}"><commentid>{self.note.id}</commentid><comment_count>1</comment_count>
            <thetext>{COMMENT}</thetext></long_desc></bug></bugzilla>"""

    def _ingest(self, name, text):
        (self.folder / name).write_text(text)
        call_command("ingest", self.folder / name, stdout=io.StringIO())


class WaysOut:
    def __init__(self, source, admin, api, chat, sent_to_reader):
        self._sent_to_reader = sent_to_reader
        self._admin, self._api, self._chat, self._hosts = admin, api, chat, count()
        configure_destination(
            {"name": "oncall", "kind": "slack", "url": f"{chat.url}/hook", "sources": [source.pk]}
        )
        self._digest = configure_subscription(
            {"name": "Team", "addresses": ["a@example.org"], "quoted_sources": [source.pk]}
        )

    def that_tell(self):
        """The names of those that show the secret."""
        refresh_statistics()
        self._chat.posts.clear()
        number = next(self._hosts)
        alert = fire(
            incoming(f"JobLaunchFailed{'X' * number}", instance=f"node-{number}", starts_at=timezone.now())
        )
        dispatch()
        self._sent_to_reader.clear()
        Reading.objects.all().delete()
        want(Incident.with_withdrawn.values_list("pk", flat=True))
        read_next()
        archive = io.BytesIO()
        write_archive(archive)
        pks = Incident.with_withdrawn.values_list("pk", flat=True)
        call = {"name": "match", "arguments": {"text": CPUSET_ERROR}}
        said = {
            "incident page": [self._admin.get(f"/incidents/{pk}").text for pk in pks],
            "alert page": self._admin.get(alert.get_absolute_url()).text,
            "search": self._admin.get("/", {"q": "clone_children"}).text,
            "search API": self._api.get("/api/v1/search", {"q": "clone_children"}).text,
            "incident API": [self._api.get(f"/api/v1/incidents/{pk}").text for pk in pks],
            "match API": self._api.post("/api/v1/match", {"text": CPUSET_ERROR}).text,
            "MCP": self._api.post(
                "/api/v1/mcp",
                json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}),
                content_type="application/json",
                headers={"Accept": "application/json, text/event-stream", "Host": "127.0.0.1:8000"},
            ).text,
            "archive": archive.getvalue(),
            "reader": self._sent_to_reader,
            "message": self._chat.texts(),
            "digest": self._admin.get(f"/digests/{self._digest.pk}/preview").text,
        }
        assert said.keys() == INSIDE | OUTSIDE
        return {way for way, text in said.items() if SECRET in str(text)}


# For people who have logged in, and for others.
INSIDE = {
    "incident page",
    "alert page",
    "search",
    "search API",
    "incident API",
    "match API",
    "MCP",
    "archive",
}
OUTSIDE = {"message", "digest", "reader"}


@pytest.fixture
def ways_in(start, tmp_path, admin, api):
    return WaysIn(start(Bugzilla), tmp_path, admin, api)


@pytest.fixture
def ways_out(ways_in, admin, api, serve, settings):
    sent = []
    settings.READER_MODEL = "small-model"
    settings.READER_URL = serve(lambda request: sent.append(request.body) or Response(b"", 503))
    with chat_server() as chat:
        yield WaysOut(ways_in.sync().source, admin, api, chat, sent)


def test_every_way_out_tells_what_is_public(ways_out):
    assert ways_out.that_tell() == INSIDE | OUTSIDE


@pytest.mark.parametrize("way", WAYS_IN[1:])
def test_every_way_in_brings_what_is_public(ways_in, way):
    getattr(ways_in, way)()

    assert Incident.objects.filter(entries__text__contains=SECRET).exists()


# A saved page cannot show which comments are private.
MARKS = [(way, what) for way in WAYS_IN for what in (TICKET, NOTE) if (way, what) != ("saved_page", NOTE)]


@pytest.mark.parametrize(("first", "what"), MARKS)
def test_what_one_way_in_restricts_comes_back_by_no_other_and_leaves_by_none(ways_in, ways_out, first, what):
    ways_out.that_tell()
    getattr(ways_in, first)(what)
    assert ways_out.that_tell() == set()

    ways_in.bug.restricted, ways_in.note.private = what == TICKET, what == NOTE
    for way in WAYS_IN:
        getattr(ways_in, way)()
    assert ways_out.that_tell() == set()


@pytest.mark.parametrize(("first", "what"), [("sync", NOTE), ("mail", NOTE), ("saved_page", TICKET)])
def test_a_source_that_opts_in_shows_it_only_to_people_who_log_in(ways_in, ways_out, first, what):
    ways_in.sync(include_restricted=True)
    getattr(ways_in, first)(what)
    for way in WAYS_IN[1:]:
        getattr(ways_in, way)()

    told = ways_out.that_tell()
    assert "incident page" in told
    assert not told & OUTSIDE
