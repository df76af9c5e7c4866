import pytest

from incidents.analysis.query import Query

LABELS = {
    "alertname": "KubePodCrashLooping",
    "namespace": "shop",
    "pod": "cart-6d4b7c9f5-x2x8q",
    "job": "kube-state-metrics",
}


def likeness(description="Pod is crash looping.", **labels):
    return Query.from_alert(LABELS | labels, {"description": description}).likeness


@pytest.mark.parametrize(
    "labels", [{"pod": "cart-77c8d9b4f6-bb2zk"}, {"instance": "10.0.0.7:8080"}, {"severity": "critical"}]
)
def test_alerts_that_differ_in_what_varies_are_alike(labels):
    assert likeness(**labels) == likeness()


@pytest.mark.parametrize(
    "labels", [{"pod": "till-6d4b7c9f5-x2x8q"}, {"namespace": "office"}, {"alertname": "KubePodNotReady"}]
)
def test_another_workload_place_or_name_is_not_alike(labels):
    assert likeness(**labels) != likeness()


def test_one_workload_with_two_faults_is_not_alike():
    assert likeness("Last state: OOMKilled") != likeness("open /etc/cart.yml: permission denied")


@pytest.mark.parametrize(
    ("pod", "workload"),
    [
        ("cart-6d4b7c9f5-x2x8q", "cart"),
        ("fluent-bit-x7k2p", "fluent-bit"),
        ("db-0", "db"),
        ("backup-29370571-k6zsd", "backup"),
        ("api-cache", "api-cache"),
    ],
)
def test_the_workload_is_read_from_the_pod(pod, workload):
    assert Query.from_alert({"pod": pod}, {}).workload == workload


def test_an_alerts_text_leaves_out_its_exporter_links_and_secrets():
    notes = {
        "summary": "Login failed, password=hunter2hunter2",
        "dashboard": "https://grafana.example.org/d/1",
    }
    text = Query.from_alert(LABELS, notes).text
    assert text.startswith("Login failed")
    assert not any(word in text for word in ("kube-state-metrics", "grafana", "hunter2"))


def test_a_gpu_alert_is_not_bound_to_one_card():
    def on_card(number):
        labels = {
            "alertname": "GpuTooHot",
            "gpu": number,
            "UUID": f"GPU-{number}f3a",
            "device": f"nvidia{number}",
        }
        return Query.from_alert(labels, {}).likeness

    assert on_card("0") == on_card("3")


def test_the_signatures_of_a_long_log_point_at_their_lines():
    calm = "Mar  3 10:00:01 web-1 cron[7]: session opened\n" * 400
    error = "Mar  3 10:00:02 web-1 relay[9]: write /srv/mail/1: no space left on device"
    query = Query.from_alert(LABELS, {}, f"{calm}{error}\n{calm}")
    spans = {s.signature.text: query.text[s.start : s.end] for s in query.sightings}
    assert spans["ENOSPC"] == error
