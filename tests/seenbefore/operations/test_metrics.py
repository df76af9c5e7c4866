import re
import subprocess
from datetime import timedelta

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from incidents.alerts.models import Alert
from incidents.notifications.models import Delivery, DeliveryState
from tests.support.installation import ROOT
from tests.support.services import require

RULES = ROOT / "deploy/prometheus/seenbefore.rules.yml"


def scrape(api):
    reply = api.get("/metrics", headers={"Accept": "text/plain;version=0.0.4"})
    return {
        (sample.name.removeprefix("seenbefore_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(reply.text)
        for sample in family.samples
    }


def test_an_empty_installation_reports_zeros(api):
    assert set(scrape(api).values()) == {0}


def test_verdicts_latency_and_failures_are_reported(api, lived_in):
    Alert.objects.update(received=lived_in.alert.matched_at - timedelta(seconds=2))
    Delivery.objects.update(state=DeliveryState.FAILED)
    lived_in.subscription.mailings.update(state="failed", error="550: No such user")

    figures = scrape(api)

    assert figures["alerts", lived_in.alert.verdict] == 1
    assert figures["match_latency_seconds", "0.5"] == 2
    assert figures["failed_deliveries", "On call"] == 1
    assert figures["collector_failing", "Loki"] == figures["collector_readings", "Loki", "failed"] == 1
    assert figures["undelivered_digests",] == 1


def test_ages_grow_while_nothing_runs(api, lived_in, time_machine):
    Alert.objects.update(pending=True, match=None)
    time_machine.move_to(timezone.now() + timedelta(hours=1))

    ages = {key[0]: value for key, value in scrape(api).items() if key[0].endswith("age_seconds")}

    assert len(ages) == 4
    assert ages == pytest.approx(dict.fromkeys(ages, 3600), abs=600)


def test_the_rules_use_only_metrics_that_exist(api, lived_in):
    assert set(re.findall(r"seenbefore_(\w+)", RULES.read_text())) <= {key[0] for key in scrape(api)}


def test_prometheus_accepts_the_rules():
    assert subprocess.run([require("promtool"), "check", "rules", RULES]).returncode == 0
