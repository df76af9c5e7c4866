"""What is shipped for Kubernetes, on the real kube-apiserver."""

from io import BytesIO

import pytest
import yaml
from django.conf import settings

from incidents.collectors.models import Collector
from seenbefore.operations.declared import apply_file
from tests.support.alertmanager import amtool, write_config
from tests.support.installation import ROOT
from tests.support.kubernetes import CHART, kubernetes_cluster


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with kubernetes_cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.install_chart("single")
        yield cluster


def pods_of(cluster, namespace):
    deployments = cluster.api.get(f"/apis/apps/v1/namespaces/{namespace}/deployments").json()["items"]
    return {each["metadata"]["name"]: each["spec"]["template"]["spec"] for each in deployments}


def test_the_chart_is_one_pod_with_a_volume_and_a_collector(cluster, db):
    [pod] = pods_of(cluster, "single").values()
    configuration = cluster.api.get("/api/v1/namespaces/single/configmaps/seenbefore").json()["data"]
    apply_file(BytesIO(configuration["seenbefore.yml"].encode()), dry_run=False)

    assert pod["volumes"][0]["persistentVolumeClaim"] == {"claimName": "seenbefore"}
    assert pod["containers"][0]["readinessProbe"]["httpGet"]["path"] == "/healthz"
    assert Collector.objects.values_list("kind", "url").get() == ("kubernetes", "")


def test_the_chart_can_run_a_worker_for_every_queue(cluster):
    ingress = {"enabled": True, "tlsSecret": "tls"}
    values = {"baseUrl": "https://seenbefore.example.org", "env": {"SEENBEFORE_RETENTION_DAYS": 30}}
    cluster.install_chart(
        "split", workers={"enabled": True}, existingSecret="settings", ingress=ingress, **values
    )
    pods = pods_of(cluster, "split")

    assert set(pods) == {"seenbefore", *(f"seenbefore-{name}" for name in (*settings.QUEUES, "beat"))}
    assert "--web-only" in pods["seenbefore"]["containers"][0]["command"]
    assert [name for name, pod in pods.items() if pod["automountServiceAccountToken"]] == [
        "seenbefore",
        "seenbefore-collect",
    ]
    assert not cluster.api.get("/api/v1/namespaces/split/persistentvolumeclaims").json()["items"]


def test_the_account_for_outside_use_has_the_charts_rights_which_reach_no_secret(cluster):
    shipped = yaml.safe_load_all((ROOT / "deploy" / "kubernetes" / "collector.yml").read_text())
    for thing in shipped:
        group = "api" if thing["apiVersion"] == "v1" else "apis"
        within = "namespaces/seenbefore/" * ("namespace" in thing["metadata"])
        path = f"/{group}/{thing['apiVersion']}/{within}{thing['kind'].lower()}s?fieldValidation=Strict"
        cluster.api.post(path, json=thing).raise_for_status()
    roles = "/apis/rbac.authorization.k8s.io/v1/clusterroles"
    ours, charts = (
        cluster.api.get(f"{roles}/{name}seenbefore-collector").json()["rules"] for name in ("", "single-")
    )
    token = cluster.token_of("seenbefore", "collector")
    cluster.wait_for_rights(token)
    as_collector = {"Authorization": f"Bearer {token}"}

    assert ours == charts
    assert [
        cluster.api.get(f"/api/v1/{kind}", headers=as_collector).status_code for kind in ("pods", "secrets")
    ] == [200, 403]


def test_the_receiver_for_kube_prometheus_stack_leaves_the_pager_its_alerts(tmp_path):
    values = yaml.safe_load((CHART.parent / "kube-prometheus-stack.yml").read_text())
    config = write_config(tmp_path, values["alertmanager"]["config"])

    assert amtool("config", "routes", "test", f"--config.file={config}", "team=web") == "seenbefore,null"
