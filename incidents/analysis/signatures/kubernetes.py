"""Kubernetes reasons and conditions, whether named or only described."""

import re
from collections.abc import Callable, Iterator

from incidents.analysis.lines.wording import DENIED
from incidents.analysis.signatures.family import Family, Lines, Phrases, sighted
from incidents.analysis.signatures.model import Sighting
from incidents.analysis.signatures.templates import clauses, length, template

_DESCRIBED = {
    "CrashLoopBackOff": r"crash[ -]?loop|back-off (?:\w+ )?restarting failed container",
    "ImagePullBackOff": r"ErrImagePull|back-off pulling image|failed to pull (?:and unpack )?image",
    "Evicted": r"(?-i:\bEvicted\b)|\bpods?\b.{0,40}\bevict|\bevict\w* (?:\S+ )?pods?\b"
    r"|node was low on resource"
    r"|eviction[ _](?:manager|signal)|usage of emptydir volume|ephemeral local storage usage exceeds",
    "DiskPressure": r"\bdisk[ -]pressure|NodeHasDiskPressure",
    "MemoryPressure": r"memory-pressure|\bnodes?\b.{0,30}memory pressure|NodeHasInsufficientMemory",
    "PIDPressure": r"\bpid[ -]pressure|NodeHasInsufficientPID",
    "NodeNotReady": r"(?-i:\bNotReady\b)|KubeletNotReady|PLEG is not healthy"
    r"|kubelet stopped posting node status",
    "OutOfcpu": r"enough resource: cpu",
    "OutOfmemory": r"enough resource: memory",
    "OutOfpods": r"enough resource: pods",
    "OutOfephemeral-storage": r"enough resource: ephemeral-storage",
    "FailedCreatePodSandBox": r"failed to create (?:pod sandbox|sandbox for pod)|CreatePodSandboxError"
    r"|RunPodSandbox .*failed",
    "FailedMount": r"MountVolume\.\w+ failed|unable to (?:attach or )?mount volumes",
    "FailedAttachVolume": r"AttachVolume\.Attach failed|multi-attach error",
    "ProvisioningFailed": r"failed to provision volume",
    "ImageGCFailed": r"FreeDiskSpaceFailed|image garbage collection failed",
}
_NAMED = (
    *(
        "OOMKilled",
        "CreateContainerConfigError",
        "CreateContainerError",
        "RunContainerError",
        "InvalidImageName",
    ),
    *(
        "ContainerCannotRun",
        "ContainerStatusUnknown",
        "ErrImageNeverPull",
        "NetworkUnavailable",
        "NetworkNotReady",
    ),
    *("FailedCreate", "FailedKillPod", "FailedBinding", "FailedPostStartHook", "FailedPreStopHook"),
    *(
        "FailedGetResourceMetric",
        "BackoffLimitExceeded",
        "ProgressDeadlineExceeded",
        "UnexpectedAdmissionError",
    ),
    *("TopologyAffinityError", "VolumeResizeFailed", "SyncLoadBalancerFailed"),
)
# The JVM's OutOfMemory differs from the kubelet's OutOfmemory only in case.
_EXACT = {"OutOfmemory": r"(?-i:\bOutOfmemory\b)", "Evicted": r"\breason\W+evicted"}
_REASONS = Phrases(
    {name: "|".join((_EXACT.get(name, rf"\b{name}\b"), wording)) for name, wording in _DESCRIBED.items()}
    | {name: rf"\b{name}\b" for name in _NAMED}
)

_EVICTED_FOR = Phrases(
    {
        "an emptyDir over its limit": r"usage of emptydir volume",
        "a pod over its storage limit": r"local storage usage exceeds"
        r"|exceeded its local ephemeral storage limit",
        "node low on inodes": r'inodesFree|resource(?::|Name=) ?"?inodes',
        "node low on disk": r'(?:node|image)fs\.available|resource(?::|Name=) ?"?ephemeral-storage',
        "node low on memory": r'memory\.available|resource(?::|Name=) ?"?memory',
        "node low on process ids": r'pid\.available|resource(?::|Name=) ?"?pids',
    }
)
_PULL_FAILED_FOR = Phrases(
    {
        "rate limit": r"toomanyrequests|too many requests|rate limit",
        "no image for this platform": r"no match(?:ing manifest)? for",
        "access denied": r"unauthorized|access denied|forbidden|no basic auth|authentication required",
        "image not found": r"manifest unknown|not ?found",
        "certificate not trusted": r"x509",
        "registry unreachable": r"no such host|timeout|connection refused|deadline exceeded",
        "no space on the node": r"no space left",
    }
)
_NOT_READY_FOR = Phrases(
    {
        "PLEG is not healthy": r"PLEG is not healthy",
        "network plugin not ready": r"NetworkPluginNotReady|cni (?:plugin|config) (?:not |un)initialized",
        "container runtime down": r"container runtime is down",
        "kubelet silent": r"stopped posting node status",
    }
)
_CHAIN_START = re.compile(r"\b(?i:failed|unable|error)\b[^:]{0,300}+: ")
_WRAPPER = re.compile(
    r"sandbox(?! image)|syncing pod|networkPlugin|failed for volume|mount volumes|failed to …|exit status",
    re.IGNORECASE,
)


def _specific_errors(text: str) -> list[str]:
    """Both ends of a chain of wrapped errors, less the kubelet's own wrappers. Alerts often cut the chain."""
    if not (failure := _CHAIN_START.search(text)):
        return []
    templates = [template(clause) for clause in clauses(text[failure.start() :])]
    specific = [masked for masked in templates if length(masked) >= 3 and not _WRAPPER.search(masked)]
    return specific[:1] + specific[-1:]


_DETAILS: dict[str, Callable[[str], list[str]]] = {
    "Evicted": _EVICTED_FOR.all_in,
    "ImagePullBackOff": lambda text: [_PULL_FAILED_FOR.first_in(text)],
    "NodeNotReady": _NOT_READY_FOR.all_in,
    **dict.fromkeys(
        (
            *(
                "FailedCreatePodSandBox",
                "FailedMount",
                "FailedAttachVolume",
                "ProvisioningFailed",
                "FailedCreate",
            ),
            *("FailedKillPod", "CreateContainerConfigError", "CreateContainerError", "RunContainerError"),
        ),
        _specific_errors,
    ),
}


def read(lines: Lines, index: int) -> Iterator[Sighting]:
    line = lines[index]
    for reason in _REASONS.all_in(DENIED.sub("", line.text)):
        details = _DETAILS[reason](line.text) if reason in _DETAILS else []
        yield from sighted("kubernetes.reason", reason, *details, at=line)


REASONS = Family(_REASONS.cue, read)

_PROBE = r"(?i:\b(liveness|readiness|startup) probes? (?:fail|error)|failed (liveness|startup) probe)"
_PROBE_FAILED_FOR = Phrases(
    {
        "timed out": r"deadline exceeded|timeout|timed out",
        "connection refused": r"connection refused",
        "connection reset": r"connection reset|\bEOF\b",
        "command not found": r"executable file not found|no such file",
    }
)
_PROBE_STATUS = re.compile(r"statuscode: (\d{3})")


def read_probe(lines: Lines, index: int) -> Iterator[Sighting]:
    line = lines[index]
    if probe := re.search(_PROBE, line.text):
        status = _PROBE_STATUS.search(line.text)
        detail = f"HTTP {status[1]}" if status else _PROBE_FAILED_FOR.first_in(line.text[probe.end() :])
        yield from sighted(
            "kubernetes.probe", f"{(probe[1] or probe[2]).lower()} probe failed", detail, at=line
        )


PROBES = Family(_PROBE, read_probe, owns_line=True)
