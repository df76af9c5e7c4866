import pytest
from hypothesis import given
from hypothesis import strategies as st

from incidents.analysis.subject import subject_of

NODE_EXPORTER = (
    "job=node-exporter namespace=monitoring pod=stack-prometheus-node-exporter-x7k2p "
    "container=node-exporter service=stack-prometheus-node-exporter"
)
STATE_METRICS = (
    "job=kube-state-metrics pod=stack-kube-state-metrics-59c6b8d7f4-t6q2z container=kube-state-metrics "
    "service=stack-kube-state-metrics instance=10.1.4.7:8080"
)


def subject(text):
    return subject_of(dict(pair.split("=", 1) for pair in text.split()))


@pytest.mark.parametrize(
    ("labels", "kind", "name"),
    [
        (f"alertname=NodeClockSkewDetected instance=db-7:9100 {NODE_EXPORTER}", "host", "db-7"),
        (f"alertname=TargetDown {NODE_EXPORTER}", "pod", "monitoring/stack-prometheus-node-exporter-x7k2p"),
        (f"alertname=KubeJobFailed namespace=shop job_name=export-1 {STATE_METRICS}", "resource", "shop/export-1"),
        (f"alertname=KubeNodeNotReady namespace=monitoring node=worker-1 {STATE_METRICS}", "host", "worker-1"),
        (f"alertname=KubePodNotReady exported_namespace=shop exported_pod=db-0 {STATE_METRICS}", "pod", "shop/db-0"),
        ("alertname=Restarts job=kube-state-metrics namespace=m pod=node-exporter-x7k2p", "pod", "m/node-exporter-x7k2p"),
        ("alertname=KubeletPlegDurationHigh job=kubelet namespace=kube-system node=w-4", "host", "w-4"),
        ("alertname=PrometheusBadConfig instance=10.0.0.1:9090 namespace=m pod=prometheus-0", "pod", "m/prometheus-0"),
        ("alertname=KubeVersionMismatch job=kube-state-metrics instance=10.1.4.7:8080 cluster=eu", "other", "eu"),
        ("alertname=Down instance=https://shop.example.org/health", "address", "https://shop.example.org/health"),
        ("alertname=Down job=blackbox instance=mail.example.org:25", "address", "mail.example.org:25"),
        ("alertname=Down instance=[2001:db8::7]:9100", "host", "2001:db8::7"),
        ("alertname=Watchdog", "other", ""),
    ],
)  # fmt: skip
def test_an_alert_is_about_what_failed_and_not_its_exporter(labels, kind, name):
    assert (subject(labels).kind, subject(labels).name) == (kind, name)


@pytest.mark.parametrize(
    ("instance", "short", "family", "domain"),
    [
        ("db1007.eu.example.org:9100", "db1007", "db", ".eu.example.org"),
        ("gpu-node-07", "gpu-node-07", "gpu-node", ""),
        ("Mail.example.org", "Mail", "Mail", ".example.org"),
        ("10.0.0.7:9100", "10.0.0.7", "", ""),
        ("https://shop.example.org/health", "", "", ""),
    ],
)
def test_a_host_has_a_short_name_a_family_and_a_domain(instance, short, family, domain):
    found = subject(f"instance={instance}")

    assert (found.short_host, found.host_family, found.domain) == (short, family, domain)


@pytest.mark.parametrize(
    ("one", "other", "are_alike"),
    [
        ("gpu=2 UUID=GPU-a device=nvidia2 Hostname=g-1", "gpu=5 UUID=GPU-b device=nvidia5 Hostname=g-2", True),
        ("gpu=2 err_code=79", "gpu=2 err_code=48", False),
        ("namespace=shop job_name=export-29095704", "namespace=shop job_name=export-29095764", True),
        ("namespace=shop job_name=export-29095704", "namespace=shop job_name=backup-29095704", False),
        (f"instance=db-7 {NODE_EXPORTER}", "instance=db-8", True),
        ("instance=https://shop.example.org", "instance=https://wiki.example.org", False),
        ("instance=https://web-7.example.org", "instance=https://web-8.example.org", True),
    ],
)  # fmt: skip
def test_scope_leaves_out_which_of_many_alike_things_was_hit(one, other, are_alike):
    assert (subject(one).scope == subject(other).scope) == are_alike


def test_a_query_is_never_filled_with_the_exporters_pod():
    places = subject(f"instance=db-7.example.org:9100 name=cron.service {NODE_EXPORTER}").places

    assert (places["host"], places["short_host"], places["unit"]) == (
        "db-7.example.org",
        "db-7",
        "cron.service",
    )
    assert not places.keys() & {"pod", "namespace", "workload"}


@given(st.dictionaries(st.sampled_from(["instance", "node", "pod", "job", "namespace", "target"]), st.text()))
def test_any_labels_have_a_subject(labels):
    found = subject_of(labels)

    assert found.short_host + found.domain == found.host
    assert all(found.places.values())
    assert "instance" not in found.scope
