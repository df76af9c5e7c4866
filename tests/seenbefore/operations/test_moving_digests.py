from datetime import timedelta

import pytest
from django.core.management import call_command

from incidents.digests.forms import configure_subscription
from incidents.digests.models import Subscription
from incidents.digests.tasks import send_digests
from incidents.digests.unsubscribe import unsubscribe_url
from seenbefore.accounts.models import User
from tests.support.alerts import CPUSET_FIX, cpuset_ticket
from tests.support.tickets import add

pytestmark = pytest.mark.django_db(transaction=True)


def test_after_export_and_import_digests_go_on_where_they_were(client, mailoutbox, time_machine, tmp_path):
    addresses = ["a@example.org", "b@example.org", "c@example.org"]
    source_id = add(cpuset_ticket()).source_id
    team = configure_subscription({"name": "Team", "addresses": addresses, "quoted_sources": [source_id]})
    owner = User.objects.create(username="user-1", email="user-1@example.org")
    owner.subscriptions.create(name="Mine", next_due=team.next_due)
    links = [unsubscribe_url(team, address) for address in addresses]
    client.post(links[0])
    add(cpuset_ticket(created=team.next_due - timedelta(days=1)))
    time_machine.move_to(team.next_due)
    send_digests()
    assert len(mailoutbox) == 3

    call_command("export", tmp_path / "backup.jsonl.gz")
    Subscription.objects.all().delete()
    call_command("import", tmp_path / "backup.jsonl.gz", replace=True)

    send_digests()
    client.post(links[1])
    add(cpuset_ticket("OPS-8", created=team.next_due))
    time_machine.move_to(team.next_due + timedelta(weeks=1))
    send_digests()
    assert [(*mail.to, CPUSET_FIX in mail.body) for mail in mailoutbox[3:]] == [
        ("c@example.org", True),
        ("user-1@example.org", False),
    ]
