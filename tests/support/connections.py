from contextlib import contextmanager
from threading import Event

from ingest.sources.forms import connection_at, form_for_values
from tests.ingest.standins.server import Response, serving


def save_connection(values):
    """Create or update the connection at `url`, as `source add` and `apply` do."""
    rest = dict(values)
    connection = connection_at(str(rest.pop("url")), rest.pop("kind", ""))
    return form_for_values(connection, rest).save()


@contextmanager
def hanging_sync(api):
    """A context in which a running server waits for a tracker that does not answer."""
    asked, released = Event(), Event()

    def hang(request):
        asked.set()
        released.wait()
        return Response(status=503)

    with serving(hang) as tracker:
        try:
            api.post("/api/v1/sources", json={"url": tracker, "kind": "bugzilla"}).raise_for_status()
            assert asked.wait(60), "the sync did not start"
            yield
        finally:
            released.set()
