"""The collector on the real kube-apiserver, with only the chart's rights."""

import json
import re
from contextlib import ExitStack
from datetime import UTC, datetime

import pytest
import yaml

from incidents.analysis.subject import subject_of
from incidents.collectors.kinds import kubernetes
from incidents.collectors.kinds.http import CollectorError
from incidents.collectors.models import Collector
from seenbefore.base.vault import seal
from tests.support.alertmanager import add_alert, alertmanager, quick_config
from tests.support.alerts import collect, texts
from tests.support.chat import chat_server
from tests.support.clock import ago
from tests.support.kubernetes import crash_loop, kubernetes_cluster
from tests.support.services import wait_for

CRASH = "panic: the ledger schema is at version 41, but this build needs the column settled_at"
OUT_OF_CPU = (
    "Pod was rejected: Node didn't have enough resource: cpu, requested: 500, used: 7800, capacity: 8000"
)
IMAGE_GC = "failed to garbage collect required amount of images. Wanted to free 4096 bytes, but freed 0 bytes"
PRESSURE = {
    "type": "DiskPressure",
    "status": "True",
    "reason": "KubeletHasDiskPressure",
    "message": "kubelet has disk pressure",
}
RUNNING = {"name": "app", "ready": True, "state": {"running": {}}}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with kubernetes_cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.install_chart("single")
        cluster.token = cluster.token_of("single", "seenbefore")
        cluster.wait_for_rights(cluster.token)
        yield cluster


@pytest.fixture
def read(cluster):
    def read(token=cluster.token, **labels):
        access = {"url": cluster.url, "secret": seal(token), "ca_certificate": cluster.authority}
        labels = labels if "node" in labels else {"namespace": "shop"} | labels
        return collect("kubernetes", labels, datetime.now(UTC), **access)

    return read


def test_in_a_cluster_it_needs_no_settings_and_follows_the_rotating_token(cluster, monkeypatch, tmp_path):
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", cluster.url.rpartition(":")[2])
    monkeypatch.setattr(kubernetes, "SERVICE_ACCOUNT", tmp_path)
    (tmp_path / "ca.crt").write_text(cluster.authority)
    (tmp_path / "token").write_text("expired")
    with pytest.raises(CollectorError, match="401"):
        Collector(kind="kubernetes").check_connection()

    (tmp_path / "token").write_text(cluster.token)
    assert "may read pods" in Collector(kind="kubernetes").check_connection()


def test_an_untrusted_certificate_and_a_missing_right_are_named(cluster, read):
    cluster.create("/api/v1/namespaces/shop/serviceaccounts", "idle")

    with pytest.raises(CollectorError, match="not trusted"):
        Collector(kind="kubernetes", url=cluster.url).check_connection()
    with pytest.raises(CollectorError, match='cannot get resource "pods"'):
        read(cluster.token_of("shop", "idle"), pod="any")


def test_a_crash_loop_gives_its_status_and_the_end_of_its_last_run(cluster, read):
    cluster.pod("loop", crash_loop(reason="OOMKilled", code=137), RUNNING | {"name": "proxy"})
    cluster.log("loop", "starting\n" * 5000 + CRASH, previous=True, days=2)
    found = read(pod="loop")

    assert texts(found.new)[:2] == [
        "Terminated OOMKilled, exit code 137",
        "Waiting CrashLoopBackOff: back-off 5m0s restarting failed container",
    ]
    assert (found.new[-1].text, found.new[-1].origin, found.notes) == (CRASH, "loop/app, previous run", [])
    assert "never-collected" not in str(found)


def test_a_failing_init_container_is_read_and_not_the_one_that_waits_for_it(cluster, read):
    waits = {"name": "app", "state": {"waiting": {"reason": "PodInitializing"}}}
    cluster.pod("init", waits, init=[crash_loop("migrate")], phase="Pending")
    cluster.log("init", CRASH, container="migrate", previous=True)

    assert texts(read(pod="init").new)[-1] == CRASH


def test_a_running_pods_old_crash_and_usual_errors_are_no_evidence(cluster, read):
    ended = {"reason": "OOMKilled", "exitCode": 137, "finishedAt": ago(days=20)}
    cluster.pod("steady", RUNNING | {"lastState": {"terminated": ended}})
    cluster.log("steady", "error: the feed is stale", days=1)
    cluster.log("steady", "error: the disk is gone", hours=5)
    cluster.log("steady", "error: the feed is stale\nerror: the disk is gone")
    found = read(pod="steady")

    assert (texts(found.new), texts(found.routine)) == (
        ["error: the disk is gone"],
        ["error: the feed is stale"],
    )


@pytest.mark.parametrize("rows", [[], ["unable to retrieve container logs for containerd://4f1c"]])
def test_a_log_that_cannot_be_read_is_a_note_and_no_line(cluster, read, rows):
    cluster.pod(name := f"lost-{len(rows)}", crash_loop())
    cluster.logs[name, "app", True] = rows
    found = read(pod=name)

    assert (found.is_partial, len(found.new)) == (True, 2)
    assert "could not be read" in found.notes[0]


def test_an_unschedulable_pod_says_why(cluster, read):
    why = {"reason": "Unschedulable", "message": "0/3 nodes are available: 3 Insufficient memory."}
    cluster.pod(
        "big", node="", phase="Pending", conditions=[{"type": "PodScheduled", "status": "False"} | why]
    )

    assert texts(read(pod="big").new) == [f"PodScheduled=False Unschedulable: {why['message']}"]


def test_the_events_of_a_pod_that_is_gone_are_read_in_order_however_they_are_dated(cluster, read):
    series = {"count": 9, "lastObservedTime": ago(minutes=5).replace("Z", ".000000Z")}
    cluster.event("Pod", "gone", "FailedMount", "(combined from similar events): no dates")
    cluster.event("Pod", "gone", "Unhealthy", "a series", lastTimestamp=ago(minutes=50), series=series)
    cluster.event("Pod", "gone", "BackOff", "counted", lastTimestamp=ago(minutes=9), count=4)
    cluster.event("Pod", "gone", "Failed", "yesterday", lastTimestamp=ago(days=1))
    cluster.event("Pod", "gone", "Pulled", "the image is here", type="Normal")
    cluster.event("Pod", "other", "Failed", "another pod")
    found = read(pod="gone")

    assert [(line.text, line.count) for line in found.new] == [
        ("Warning BackOff: counted", 4),
        ("Warning Unhealthy: a series", 9),
        ("Warning FailedMount: no dates", 1),
    ]
    assert "no longer exists" in found.notes[0]


def test_a_deployment_leads_to_its_unhealthy_pods_and_its_replica_set(cluster, read):
    labels = {"app": "cart", "track": "stable"}
    rule = {"key": "track", "operator": "In", "values": ["stable", "beta"]}
    spec = {
        "selector": {"matchLabels": {"app": "cart"}, "matchExpressions": [rule]},
        "template": {
            "metadata": {"labels": labels},
            "spec": {"containers": [{"name": "app", "image": "app"}]},
        },
    }
    for kind, name in (("deployments", "cart"), ("replicasets", "cart-1")):
        cluster.create(f"/apis/apps/v1/namespaces/shop/{kind}", name, labels=labels, spec=spec)
    cluster.event("ReplicaSet", "cart-1", "FailedCreate", "exceeded quota: compute")
    for name, container, track in (
        ("well", RUNNING, "stable"),
        ("ill", crash_loop(), "beta"),
        ("alien", crash_loop(), "canary"),
    ):
        cluster.pod(name, container, labels=labels | {"track": track})
        cluster.log(name, f"fatal: {name} has stopped", previous=container is not RUNNING)
    found = texts(read(deployment="cart").new)

    assert [text for text in found if "stopped" in text] == ["fatal: ill has stopped"]
    assert "Warning FailedCreate: exceeded quota: compute" in found


def test_a_failed_job_is_read_and_not_the_exporters_pod(cluster, read):
    pod = {"restartPolicy": "Never", "containers": [{"name": "app", "image": "app"}]}
    failed = {"type": "FailureTarget", "status": "True", "reason": "DeadlineExceeded", "message": "too long"}
    cluster.create(
        "/apis/batch/v1/namespaces/shop/jobs",
        "export",
        {"conditions": [failed]},
        spec={"template": {"spec": pod}},
    )
    found = read(job_name="export", job="kube-state-metrics", pod="kube-state-metrics-0")

    assert (found.place, texts(found.new)) == (
        "job shop/export",
        ["FailureTarget=True DeadlineExceeded: too long"],
    )


def test_a_silent_node_is_found_by_its_short_name_too(cluster, read):
    cluster.node("silent-1", {"type": "MemoryPressure", "status": "False"})
    unknown = {
        "status": {"conditions": [{"type": "Ready", "status": "Unknown", "reason": "NodeStatusUnknown"}]}
    }
    cluster.api.patch(
        "/api/v1/nodes/silent-1/status",
        json=unknown,
        headers={"Content-Type": "application/merge-patch+json"},
    )

    assert texts(read(node="silent-1.example.org").new) == ["Ready=Unknown NodeStatusUnknown"]
    assert read(node="db-7").notes == ["The cluster has no such node."]


@pytest.mark.parametrize(
    "value", ["../../secrets", "a/log", "a?watch=1", "a,involvedObject.name!=b", "a%2F", "..", "a\n"]
)
def test_no_label_leads_to_another_address(value):
    for labels in (
        {"namespace": "shop", "pod": value},
        {"namespace": value, "pod": "a"},
        {"namespace": "shop", "deployment": value},
    ):
        assert not kubernetes.Kubernetes.serves("", subject_of(labels))


def stock_alert(name, summary, description, **labels):
    """As kube-prometheus words it, for amtool."""
    labels |= {
        "cluster": "prod",
        "job": "kube-state-metrics",
        "instance": "10.1.4.7:8080",
        "severity": "warning",
    }
    return [
        f"alertname={name}",
        *(f'{key}="{value}"' for key, value in labels.items()),
        f'--annotation=summary="{summary}"',
        f"--annotation=description={json.dumps(description)}",
    ]


def test_stock_alerts_reach_their_tickets_through_alertmanager_and_each_sends_one_message(
    cluster, installation, redis_url, tmp_path
):
    cluster.pod("ledger-59c6b8d7f4-t6q2z", crash_loop(code=2))
    cluster.log("ledger-59c6b8d7f4-t6q2z", f"listening on :8080\n{CRASH}", previous=True)
    cluster.pod("batch-7d9f8b6c5d-xkcdq", phase="Failed", reason="OutOfcpu", message=OUT_OF_CPU)
    cluster.node("worker-6", PRESSURE)
    cluster.event("Node", "worker-6", "ImageGCFailed", IMAGE_GC)
    tickets = {
        "OPS-1": ("The ledger restarts after a deploy", f"CrashLoopBackOff\n{CRASH}"),
        "OPS-2": (
            "Pods are rejected after scheduling",
            f"Status: Failed\nReason: OutOfcpu\nMessage: {OUT_OF_CPU}",
        ),
        "OPS-3": (
            "Nodes under disk pressure",
            f"DiskPressure True kubelet has disk pressure\nWarning ImageGCFailed {IMAGE_GC}",
        ),
        "OPS-4": ("The cart restarts at noon", "CrashLoopBackOff\nReason: OOMKilled\nExit Code: 137"),
        "OPS-5": (
            "Pods stay pending",
            "Warning FailedScheduling 0/3 nodes are available: 3 Insufficient cpu.",
        ),
    }
    alerts = {
        "OPS-1": stock_alert(
            "KubePodCrashLooping",
            "Pod is crash looping.",
            'Pod shop/ledger-59c6b8d7f4-t6q2z (app) is in waiting state (reason: "CrashLoopBackOff").',
            namespace="shop",
            pod="ledger-59c6b8d7f4-t6q2z",
            container="app",
        ),
        "OPS-2": stock_alert(
            "KubePodNotReady",
            "Pod has been in a non-ready state for more than 15 minutes.",
            "Pod shop/batch-7d9f8b6c5d-xkcdq has been in a non-ready state for longer than 15 minutes.",
            namespace="shop",
            pod="batch-7d9f8b6c5d-xkcdq",
        ),
        "OPS-3": stock_alert(
            "KubeNodePressure",
            "Node has as active Condition.",
            "worker-6 on cluster prod has active Condition DiskPressure. "
            "This is caused by resource usage exceeding eviction thresholds.",
            node="worker-6",
            condition="DiskPressure",
        ),
    }
    installation.env |= {"REDIS_URL": redis_url, "CLUSTER_TOKEN": cluster.token}
    with ExitStack() as stack:
        chat = stack.enter_context(chat_server())
        stack.enter_context(installation.serve("--web-only"))
        stack.enter_context(installation.celery("worker", "--pool", "solo", "--without-mingle"))
        api = stack.enter_context(installation.api())
        for key, (title, log) in tickets.items():
            comments = [
                {"body": f"The root cause is the fault of {key}."},
                {"body": "Fixed by a new release."},
            ]
            ticket = {
                "key": key,
                "title": title,
                "status": "fixed",
                "description": f"```\n{log}\n```",
                "comments": comments,
            }
            api.post("/api/v1/incidents", json=ticket).raise_for_status()
        [origin] = {incident["origin"] for incident in api.get("/api/v1/incidents").json()["results"]}
        configuration = {
            "collectors": [
                {
                    "name": "cluster",
                    "kind": "kubernetes",
                    "url": cluster.url,
                    "secret": "env:CLUSTER_TOKEN",
                    "ca_certificate": cluster.authority,
                }
            ],
            "destinations": [
                {"name": "oncall", "kind": "slack", "url": f"{chat.url}/oncall", "sources": [origin]}
            ],
        }
        installation.run("apply", "-", input=yaml.safe_dump(configuration))
        token = api.headers["Authorization"].split()[-1]
        url = stack.enter_context(alertmanager(quick_config(tmp_path, installation.url, token)))
        for words in alerts.values():
            add_alert(url, *words)

        def answered():
            found = api.get("/api/v1/alerts").json()["results"]
            return len(found) == 3 and not any(alert["collecting"] for alert in found) and found

        found = wait_for(answered, "three answers")
        leaders = {
            f"alertname={each['name']}": (each["verdict"], each["matches"][0]["key"]) for each in found
        }
        assert leaders == {words[0]: ("known", key) for key, words in alerts.items()}
        wait_for(lambda: len(chat.texts("/oncall")) >= 3, "three messages")
        last_seen = answered()[0]["last_seen"]
        wait_for(lambda: answered()[0]["last_seen"] != last_seen, "a repeat")
        assert sorted(re.search(r"OPS-\d", text)[0] for text in chat.texts("/oncall")) == list(alerts)
