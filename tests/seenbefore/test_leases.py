from datetime import timedelta

from django.utils import timezone

from seenbefore.accounts.models import User
from seenbefore.base.leases import Lease


def test_a_row_is_taken_once_until_its_lease_runs_out(db, time_machine):
    lease, rows = Lease("last_login", timedelta(minutes=1)), User.objects.all()
    User.objects.create(username="user-1")

    assert [lease.take(rows, email=f"{n}@example.org") for n in (1, 2)] == [1, 0]
    assert rows.get().email == "1@example.org"

    time_machine.move_to(timezone.now() + timedelta(minutes=2))
    assert lease.take(rows) == 1
