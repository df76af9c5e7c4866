"""What the kernel says about disks, filesystems and NFS."""

import re
from collections.abc import Iterator

from incidents.analysis.signatures.family import Family, Lines, causes, sighted, symptoms
from incidents.analysis.signatures.model import Sighting
from incidents.analysis.signatures.templates import gist

BLOCK = causes(
    "kernel.block",
    "block device error",
    {
        "medium error": r"medium error|unrecovered read error|error: \{ UNC \}",
        "link CRC error": r"\bICRC\b|\bBadCRC\b",
        "thin pool out of space": r"out-of-data-space|critical space allocation error",
        "reservation conflict": r"reservation conflict|critical nexus error",
        "NVMe command timeout": r"nvme\d+: I/O .*timeout",
        "NVMe controller down": r"nvme\d+: (?:controller is down|device not ready|removing after probe fail)",
        "path to the storage lost": r"multipath: .*failing path|remaining active paths: 0|detected conn error"
        r"|session recovery timed out|DID_(?:TRANSPORT_\w+|NO_CONNECT)|recoverable transport error",
        "SATA link reset": r"\bata\d[\d.]*: (?:hard resetting link|COMRESET failed)",
        "RAID member failed": r"md/raid\w*:.*disk failure",
        "device offline": r"rejecting I/O to offline device|device offlined",
        "": r"(?:I/O|critical target) error,? (?:on )?dev(?:ice)? \w",
    },
    owns_line=True,
)

# A symptom, as the server, the network and the client can each be at fault.
NFS_SILENCE = symptoms(
    "kernel.nfs",
    {
        "NFS server not responding": r"(?:nfs|lockd): server \S+ not responding"
        r"|nfs server (?:is )?not responding"
    },
    owns_line=True,
)

NFS = causes(
    "kernel.nfs",
    "NFS failure",
    {
        "stale file handle": r"stale (?:nfs )?file ?handle|nfs: server \S+ error: fileid changed",
        "locks lost": r"nfs.*(?:lock reclaim failed|lost \d+ locks)",
        "state recovery failed": r"nfs.*(?:state manager.* failed|bad sequence-id|lease expired)",
        "access denied by the server": r"access denied by server while mounting",
        "version not supported": r"mount\.nfs4?: (?:protocol not supported|requested nfs version)",
        "mount timed out": r"mount\.nfs4?: connection timed out",
    },
    owns_line=True,
)

_FILESYSTEM = (
    r"\b(EXT[234]|BTRFS|F2FS"
    r"|XFS)(?:-fs)?:? (?:(error|critical|warning|info) )?\((?:device )?[\w/-]+(?: state \w+)?\)"
)
_REPORT = re.compile(rf"{_FILESYSTEM}:?(?: in)? ?(?:([a-z]\w*_\w+):\d+:)?(.*)")
_READ_ONLY = re.compile(r"remounting filesystem read-only|forced readonly", re.IGNORECASE)
_TROUBLE = re.compile(r"shut(?:ting)? ?down|xfs_repair", re.IGNORECASE)


def read_filesystem(lines: Lines, index: int) -> Iterator[Sighting]:
    line = lines[index]
    if not (report := _REPORT.search(line.text)):
        return
    name, level, function, message = report.groups()
    if _READ_ONLY.search(message):
        yield from sighted("kernel.filesystem", "filesystem turned read-only", at=line)
    elif line.is_error or level == "critical" or _TROUBLE.search(message):
        detail = f"in {function}" if function else gist(message)
        yield from sighted("kernel.filesystem", f"{name} error", detail, at=line)


FILESYSTEMS = Family(_FILESYSTEM, read_filesystem, owns_line=True)
