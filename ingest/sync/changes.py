"""Finding out which tickets exist and which have changed, a page at a time."""

from datetime import UTC, date, datetime, time, timedelta

from django.utils import timezone

from incidents.storage import drop_restricted, withdraw
from incidents.storage.batches import batched
from ingest.kinds import TRACKERS
from ingest.models import Connection, ListedTicket
from ingest.remote.errors import SourceError
from ingest.remote.protocol import Listing, TrackerClient, Window
from ingest.sync.lease import Lease

SURVEY_INTERVAL = timedelta(days=1)
# Edits that move no timestamp are found by reading again: recent tickets at each survey, others less often.
RECENT = timedelta(days=30)
# The last of a survey's windows is open-ended, and begins some ten years back.
WINDOWS = 8
# A tracker that shows none of this many tickets is more probably at fault than empty.
TOO_MANY_TO_VANISH = 20
WRITE_SIZE = 200


def survey_windows(now: datetime, since: date | None) -> list[Window]:
    """From the newest back, each twice as long as the one before, so an old tracker costs few requests."""
    earliest = _start_of(since)
    edges = [now - RECENT * (2**number - 1) for number in range(1, WINDOWS)]
    edges = [edge for edge in edges if earliest is None or edge > earliest]
    return [Window(start, end) for start, end in zip([*edges, earliest], [None, *edges], strict=True)]


def windows_of(connection: Connection, started: datetime) -> list[Window]:
    if TRACKERS[connection.kind].lists_by_age:
        return survey_windows(started, connection.since)
    return [Window(_start_of(connection.since), None)]


def _start_of(since: date | None) -> datetime | None:
    return datetime.combine(since, time(), UTC) if since else None


class Lister:
    """`skew` is how far the tracker's clock is ahead of ours."""

    def __init__(self, lease: Lease, client: TrackerClient, skew: timedelta) -> None:
        self._lease, self._client, self._skew = lease, client, skew
        self._connection, self._kind = lease.connection, TRACKERS[lease.connection.kind]

    def advance(self) -> bool:
        """Do one piece of work, if there is any. New changes go before the survey."""
        connection, now = self._connection, timezone.now()
        if connection.follow_started or connection.follow_due <= now:
            self._follow(now)
        elif connection.survey_started:
            self._survey(connection.survey_started)
        elif connection.survey_due <= now:
            self._lease.save(
                survey_started=now,
                survey_number=connection.survey_number + 1,
                survey_window=0,
                survey_cursor="",
            )
        else:
            return False
        return True

    def _follow(self, now: datetime) -> None:
        connection = self._connection
        started = connection.follow_started or now + self._skew
        start = (connection.followed_until or started) - self._kind.overlap
        window = Window(max(start, _start_of(connection.since) or start), None)
        cursor = self._list(window, connection.follow_cursor)
        # The next walk is timed from this one's start, so a sync that is asked for meanwhile is not lost.
        interval = timedelta(minutes=connection.interval_minutes)
        due = connection.follow_due if connection.follow_started else now + interval
        if cursor:
            self._lease.save(follow_due=due, follow_cursor=cursor, follow_started=started)
        else:
            self._lease.save(follow_due=due, follow_cursor="", follow_started=None, followed_until=started)

    def _survey(self, started: datetime) -> None:
        connection = self._connection
        windows, number = windows_of(connection, started), connection.survey_window
        if number >= len(windows):
            self._sweep()
        elif cursor := self._list(windows[number], connection.survey_cursor):
            self._lease.save(survey_cursor=cursor)
        elif number + 1 < len(windows):
            self._lease.save(survey_cursor="", survey_window=number + 1)
        else:
            # A ticket that was edited meanwhile has moved to a window already walked. Following finds it.
            self._lease.save(survey_cursor="", survey_window=number + 1, follow_due=timezone.now())

    def _sweep(self) -> None:
        """Withdraw what the survey did not meet: deleted, hidden, or no longer within the scope."""
        connection, now = self._connection, timezone.now()
        unmet = connection.tickets.filter(survey_number__lt=connection.survey_number)
        batch = list(unmet.values_list("native_id", flat=True)[:WRITE_SIZE])
        met_any = connection.tickets.filter(survey_number=connection.survey_number).exists()
        if len(batch) >= TOO_MANY_TO_VANISH and not met_any:
            self._lease.save(survey_started=None)
            raise SourceError(
                "The tracker shows none of the tickets that it showed before, so none was withdrawn. "
                "Check the scope and the account's permissions."
            )
        if batch:
            self._client.sign_in()  # The token or a project may have gone during the survey.
            self._lease.save()
            withdraw(list(connection.source.incidents.filter(native_id__in=batch)))
            unmet.filter(native_id__in=batch).delete()
            return
        self._lease.save(survey_started=None, surveyed=now, survey_due=now + SURVEY_INTERVAL)
        if not connection.source.include_restricted:
            # In case a step was still storing them when the source opted out.
            drop_restricted(connection.source)

    def _list(self, window: Window, cursor: str) -> str:
        listing = self._client.list_changed(window, cursor)
        for native_ids in batched(listing.updated, WRITE_SIZE):
            with self._lease.saving():
                self._note(native_ids, listing)
        return listing.cursor

    def _note(self, native_ids: list[str], listing: Listing) -> None:
        connection, now = self._connection, timezone.now()
        known = {row.native_id: row for row in connection.tickets.filter(native_id__in=native_ids)}
        rows = []
        for native_id in native_ids:
            updated, row = listing.updated[native_id] or now, known.get(native_id)
            is_due = row is None or row.updated != updated or self._needs_rereading(row)
            rows.append(
                ListedTicket(
                    connection=connection,
                    native_id=native_id,
                    updated=updated,
                    survey_number=connection.survey_number,
                    due=row.due if row and not is_due else now,
                )
            )
        ListedTicket.objects.bulk_create(
            rows,
            update_conflicts=True,
            unique_fields=["connection", "native_id"],
            update_fields=["updated", "survey_number", "due"],
        )

    def _needs_rereading(self, row: ListedTicket) -> bool:
        survey, asked = self._connection.survey_started, self._connection.reread_before
        if row.read is None or (asked and row.read < asked):
            return True
        if row.read + self._skew < row.updated + self._kind.settling:
            return True
        if survey is None:
            return False
        interval = SURVEY_INTERVAL if row.updated > survey - RECENT else self._kind.reread_interval
        return row.read < survey - interval + SURVEY_INTERVAL / 2
