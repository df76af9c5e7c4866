import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from incidents.analysis.subject import subject_of
from incidents.triage.related_alerts import shared_place
from incidents.triage.suggested_commands import deciding_commands

NODE_EXPORTER = {
    "job": "node-exporter",
    "namespace": "monitoring",
    "pod": "node-exporter-x2x4z",
    "container": "node-exporter",
    "instance": "10.0.3.7:9100",
}


@pytest.mark.parametrize(
    ("labels", "first"),
    [
        (
            {"alertname": "KubePodCrashLooping", "namespace": "shop", "pod": "cart-0", "container": "app"},
            "kubectl --namespace=shop logs --previous pod/cart-0 --container=app --tail=200",
        ),
        (
            {"namespace": "shop", "pod": "exporter-0", "job_name": "sum"},
            "kubectl --namespace=shop logs job/sum --tail=200",
        ),
        (
            {"alertname": "NodeFilesystemSpaceFillingUp", "mountpoint": "/var/lib"} | NODE_EXPORTER,
            "ssh 10.0.3.7 'du -xh --max-depth=3 --threshold=1G /var/lib'",
        ),
        (
            {"alertname": "NodeFilesystemAlmostOutOfFiles", "mountpoint": "/"} | NODE_EXPORTER,
            "ssh 10.0.3.7 'du -xh --max-depth=3 --inodes --threshold=10000 /'",
        ),
        (
            {"alertname": "SlurmNodeDrained", "node": "gpu-07", "instance": "ctl:8080"},
            "scontrol show node gpu-07",
        ),
        ({"alertname": "NodesDown", "job": "slurm", "instance": "ctl:8080"}, "sinfo --list-reasons"),
        (
            {"alertname": "ProbeFailed", "instance": "https://shop.example.org/health"},
            "curl --verbose --globoff --max-time 10 --output /dev/null https://shop.example.org/health",
        ),
        ({"job": "blackbox", "instance": "db7:5432"}, "nc -vz -w 10 db7 5432"),
        ({"alertname": "KubeNodeNotReady", "node": "n1"}, "kubectl describe node/n1"),
        (
            {"instance": "db7.example.org:9100", "name": "cron.service"},
            "ssh db7.example.org 'journalctl --no-pager --lines=200 --unit=cron.service'",
        ),
    ],
)
def test_the_command_fits_the_labels(labels, first):
    assert deciding_commands(labels)[0] == first


@pytest.mark.parametrize("instance", ["-oProxyCommand=id", "db7;id", "db7\x1b", "file:///etc/hosts", "[;"])
def test_what_is_no_host_name_is_not_handed_to_ssh(instance):
    assert deciding_commands({"instance": instance}) == []


@given(st.text(" '\"$`;|&()*-a\n\\", min_size=1))
def test_a_label_stays_one_word_through_both_shells(value):
    for command in deciding_commands({"namespace": value, "pod": value}):
        assert shlex.split(command)[1] == f"--namespace={value}"
        assert command.isprintable()
    _, _, remote = shlex.split(deciding_commands({"instance": "db7", "mountpoint": f"/{value}"})[0])
    assert shlex.split(remote)[-1] in (f"/{value}", "--priority=warning")


@pytest.mark.parametrize(
    ("ours", "theirs", "place"),
    [
        ({"instance": "db7.example.org:9100"}, {"node": "db7"}, "db7.example.org"),
        ({"instance": "db7.east.example.org"}, {"instance": "db7.west.example.org"}, ""),
        ({"namespace": "a", "instance": "exporter"}, {"namespace": "b", "instance": "exporter"}, ""),
        ({"namespace": "shop", "cluster": "east"}, {"namespace": "shop", "cluster": "west"}, ""),
        (NODE_EXPORTER, NODE_EXPORTER | {"instance": "10.0.3.8:9100"}, ""),
    ],
)
def test_a_place_is_shared_only_by_alerts_about_it(ours, theirs, place):
    assert shared_place(subject_of(ours), subject_of(theirs)) == place
