"""Read-only commands whose output would tell an alert's possible causes apart. People run them, not we."""

import re
import shlex
from collections.abc import Iterator, Mapping
from itertools import chain

from incidents.analysis.subject import Subject, subject_of

MAX_COMMANDS = 2
MAX_WORD_LENGTH = 400

_RESTARTS = re.compile(r"crash|restart|oom|terminated", re.IGNORECASE)
_KERNEL = re.compile(r"kernel|hung|lockup|oom|edac|raid|gpu|xid|dcgm|nvidia", re.IGNORECASE)
_INODES = re.compile(r"inode|OutOfFiles|FilesFillingUp", re.IGNORECASE)
_CLOCK = re.compile(r"clock|ntp", re.IGNORECASE)
# ssh may hand the name to a shell of its own, so quoting it is not enough. None can pass for an option.
_HOST_NAME = re.compile(r"\w[\w.:-]*", re.ASCII)
_JOURNAL = ("journalctl", "--no-pager", "--lines=200")

Command = list[str]


def deciding_commands(labels: Mapping[str, str]) -> list[str]:
    """The most telling first."""
    subject = subject_of(labels)
    commands = chain(_probe(subject), _slurm(subject), _kubernetes(subject), _on_host(subject))
    return [shlex.join(words) for words in commands if all(map(_can_be_quoted, words))][:MAX_COMMANDS]


def _can_be_quoted(word: str) -> bool:
    """A terminal acts on control characters even within quotes, and shells disagree on backslashes."""
    return len(word) <= MAX_WORD_LENGTH and word.isprintable() and "\\" not in word


def _name(subject: Subject) -> str:
    return subject.labels.get("alertname", "")


def _probe(subject: Subject) -> Iterator[Command]:
    address = subject.address
    if address.startswith(("http://", "https://")):
        yield ["curl", "--verbose", "--globoff", "--max-time", "10", "--output", "/dev/null", address]
    elif _HOST_NAME.fullmatch(address):
        host, _, port = address.partition(":")
        yield ["nc", "-vz", "-w", "10", host, port] if port.isdecimal() else ["ping", "-c", "3", address]


def _slurm(subject: Subject) -> Iterator[Command]:
    if "slurm" not in f"{_name(subject)} {subject.labels.get('job', '')}".lower():
        return
    # Without a `node` label, the host is only where the exporter runs.
    if "node" in subject.labels and _HOST_NAME.fullmatch(subject.short_host):
        yield ["scontrol", "show", "node", subject.short_host]
    else:
        partition = subject.labels.get("partition")
        yield ["sinfo", "--list-reasons", *([f"--partition={partition}"] if partition else [])]


def _kubernetes(subject: Subject) -> Iterator[Command]:
    """Values follow `=` or `/`, so that none can pass for an option."""
    kubectl = ["kubectl", *([f"--namespace={subject.namespace}"] if subject.namespace else [])]
    if subject.pod and subject.namespace:
        container = [f"--container={subject.container}"] if subject.container else []
        has_restarted = _RESTARTS.search(f"{_name(subject)} {subject.labels.get('reason', '')}")
        previous = ["--previous"] if has_restarted else []
        yield [*kubectl, "logs", *previous, f"pod/{subject.pod}", *container, "--tail=200"]
        yield [*kubectl, "describe", f"pod/{subject.pod}"]
    elif subject.resource_name:
        resource = f"{subject.resource_kind}/{subject.resource_name}"
        if subject.resource_kind == "job":
            yield [*kubectl, "logs", resource, "--tail=200"]
        yield [*kubectl, "describe", resource]
    elif "node" in subject.labels and _name(subject).startswith("Kube"):
        yield ["kubectl", "describe", f"node/{subject.labels['node']}"]
    elif subject.namespace and not subject.address:
        yield [*kubectl, "get", "events", "--field-selector=type=Warning"]


def _on_host(subject: Subject) -> Iterator[Command]:
    if _HOST_NAME.fullmatch(subject.host):
        for remote in _host_commands(subject):
            yield ["ssh", subject.host, shlex.join(remote)]


def _host_commands(subject: Subject) -> Iterator[Command]:
    name = _name(subject)
    if subject.unit:
        yield [*_JOURNAL, f"--unit={subject.unit}"]
    elif subject.mount_point.startswith("/"):
        measure = ["--inodes", "--threshold=10000"] if _INODES.search(name) else ["--threshold=1G"]
        yield ["du", "-xh", "--max-depth=3", *measure, subject.mount_point]
        yield [*_JOURNAL, "--priority=warning"]
    elif _KERNEL.search(name):
        yield [*_JOURNAL, "--dmesg"]
    elif _CLOCK.search(name):
        yield ["timedatectl", "status"]
    else:
        yield [*_JOURNAL, "--priority=warning"]
