import pytest

from incidents.models import Finding, Incident
from incidents.storage import store
from incidents.storage.boilerplate import LEAST_TICKETS
from incidents.tasks import reanalyse_outdated
from tests.support.tickets import ticket

pytestmark = pytest.mark.django_db

NOTICE = "The reason is that review {0} by User{0} has had no comment for weeks, so we are closing it."


def tickets(count, comment):
    return [ticket(f"OPS-{n}", "Down", "It is down.", comment.format(n)) for n in range(count)]


def quoting(words):
    return Finding.objects.filter(text__contains=words).count()


@pytest.mark.parametrize("one_at_a_time", [True, False])
def test_a_template_on_many_tickets_is_quoted_from_none(one_at_a_time):
    documents = tickets(LEAST_TICKETS + 3, NOTICE)
    for batch in [[document] for document in documents] if one_at_a_time else [documents]:
        list(store(batch))

    assert quoting("no comment for weeks") == 0

    reanalyse_outdated()

    assert quoting("no comment for weeks") == 0
    assert not Incident.objects.filter(analyser_version=0).exists()


def test_an_answer_that_a_few_tickets_share_is_still_quoted():
    list(store(tickets(LEAST_TICKETS - 1, NOTICE)))

    assert quoting("no comment for weeks") == LEAST_TICKETS - 1


def test_a_short_remedy_that_many_people_write_is_no_template():
    list(store(tickets(LEAST_TICKETS + 1, "Fixed by restarting the spooler.")))

    assert quoting("restarting the spooler") == LEAST_TICKETS + 1
