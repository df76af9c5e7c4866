import pytest

from incidents.alerts.models import Alert
from incidents.analysis.query import Query
from incidents.matching.matcher import match
from incidents.models import Incident, Source
from seenbefore.demo import load_demo

pytestmark = pytest.mark.django_db


def test_the_demo_is_marked_as_examples_and_loads_once():
    load_demo()
    counts = Incident.objects.count(), Alert.objects.count()
    load_demo()
    assert (Incident.objects.count(), Alert.objects.count()) == counts == (22, 9)
    assert not Source.objects.filter(is_example=False).exists()
    assert set(Alert.objects.values_list("verdict", flat=True)) == {"known", "possible", "new"}


def test_a_stock_alert_is_known_by_its_collected_lines_alone():
    load_demo()
    alert = Alert.objects.get(name="NodeSystemSaturation")

    assert (alert.verdict, alert.answer.matches[0].incident.key) == ("known", "T102")
    assert {found.kind for found in alert.answer.matches[0].evidence} == {"signature"}
    assert match(Query.from_alert(alert.labels, alert.annotations)).verdict == "new"
