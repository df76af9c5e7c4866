"""System call errors, by name, number or message, with what was being done and to what."""

import re
from collections.abc import Iterator

from incidents.analysis.signatures.family import Family, Lines, Phrases, detailed, sighted
from incidents.analysis.signatures.model import Sighting

# Linux's numbers and wording, whatever system this runs on.
_ERRORS = {
    "EPERM": (1, "operation not permitted"),
    "ENOENT": (2, "no such file or directory"),
    "ESRCH": (3, "no such process"),
    "EIO": (5, "input/output error"),
    "ENXIO": (6, "no such device or address"),
    "E2BIG": (7, "argument list too long"),
    "ENOEXEC": (8, "exec format error"),
    "EBADF": (9, "bad file descriptor"),
    "EAGAIN": (11, "resource temporarily unavailable"),
    "ENOMEM": (12, "cannot allocate memory"),
    "EACCES": (13, "permission denied"),
    "EBUSY": (16, "device or resource busy"),
    "EEXIST": (17, r"[:(\]] ?file exists"),
    "EXDEV": (18, "invalid cross-device link"),
    "ENODEV": (19, "no such device(?:$|[^ ])"),
    "ENOTDIR": (20, r"[:(\]] ?not a directory"),
    "EISDIR": (21, r"[:(\]] ?is a directory"),
    "EINVAL": (22, r"[:(\]] ?invalid argument\b"),
    "ENFILE": (23, r"too many open files in system|file-max limit \d+ reached"),
    "EMFILE": (24, "too many open files(?:$|[^ ]| [^i]| i[^n]| in [^s])"),
    "ETXTBSY": (26, "text file busy"),
    "EFBIG": (27, "file too large"),
    "ENOSPC": (28, "no space left"),
    "EROFS": (30, "read-only file ?system"),
    "EMLINK": (31, "too many links"),
    "EPIPE": (32, "broken pipe"),
    "ENAMETOOLONG": (36, "file ?name too long"),
    "ENOLCK": (37, "no locks available"),
    "ENOSYS": (38, "function not implemented"),
    "ENOTEMPTY": (39, "directory not empty"),
    "ELOOP": (40, "too many levels of symbolic links"),
    "EMSGSIZE": (90, "message too long"),
    "EOPNOTSUPP": (95, "operation not supported"),
    "EADDRINUSE": (98, "address already in use"),
    "EADDRNOTAVAIL": (99, "can(?:no|')t assign requested address"),
    "ENETUNREACH": (101, "network is unreachable"),
    "ECONNRESET": (104, "connection reset"),
    "ENOBUFS": (105, "no buffer space available"),
    "ENOTCONN": (107, "transport endpoint is not connected"),
    "ETIMEDOUT": (110, "(?:connection|operation) timed out"),
    "ECONNREFUSED": (111, "connection refused"),
    "EHOSTUNREACH": (113, "no route to host"),
    "ESTALE": (116, "stale (?:nfs )?file handle"),
    "EUCLEAN": (117, "structure needs cleaning"),
    "EDQUOT": (122, "disk quota exceeded"),
}
_NETWORK = frozenset(
    {"EADDRINUSE", "EADDRNOTAVAIL", "ENETUNREACH", "ECONNRESET", "ETIMEDOUT", "ECONNREFUSED", "EHOSTUNREACH"}
)
_WORDINGS = Phrases({name: rf"(?-i:\b{name}\b)|{message}" for name, (_, message) in _ERRORS.items()})
_BY_NUMBER = {str(number): name for name, (number, _) in _ERRORS.items()}
# The kernel negates errno, but Python's "[Errno -3]" is a code of the resolver.
_NUMBERED = r"(?:\b(?:(?i:errno|os error) ?[=:]? ?|errno[ =:]+-)(\d{1,3})\b)"

_INOTIFY = "inotify watches"
# What ran out or was refused. One errno has a different meaning for each of these.
_RESOURCES = Phrases(
    {
        _INOTIFY: r"inotify|fsnotify|max_user_(?:watches|instances)|watch(?:er|ers|es|ing)?\b",
        "a cpuset cgroup": r"cpuset",
        "a cgroup": r"cgroup",
        "semaphores": r"\bsem(?:get|op|aphores?|_open)\b|\bmutex\b",
        "shared memory": r"/dev/shm|\bshm(?:get|_open|at)\b|shared memory",
        "the kernel keyring": r"keyring|keyctl|session key",
        "namespaces or mounts": r"\bunshare\b|namespaces?\b.*\b(?:create|clone|mount)"
        r"|mount[ -](?:namespace|max)"
        r"|creat\w+ (?:\w+ ){0,2}namespace",
        "processes or threads": r"\b(?:v?fork|pthread_create)\b|(?:create|start) (?:\w+ ){0,2}thread",
        "a memory mapping": r"\bmmap\b|\bmprotect\b|commit_memory",
        "a kernel interface": r"(?:^|[^\w/])/(?:proc|sys)/",
        "a device": r"(?:^|[^\w/])/dev/",
        "a socket": r"\.sock\b|\bsocket\b|\baccept4?\b|\bdial\b",
    }
)
_PATH = re.compile(
    r"(?<![\w/:<.-])(?:file:/*)?(?:\.{0,2}/|[a-z]+/(?=[\w-]*[.\d]))[\w.@+-]++(?:/[\w.@+=:-]*+)*+"
)
_PATH_CLASSES = Phrases(
    {
        "a log": r"/logs?/|\.log\b|/journal/",
        "container storage": r"/(?:docker|containerd|containers|kubelet)/",
        "a temporary file": r"/te?mp\b",
        "a spool": r"/spool/",
        "a runtime file": r"^(?:/var)?/run/",
        "configuration": r"^/etc/",
        "a program": r"/s?bin/|\.so\b|\.sh$",
        "the boot partition": r"^/boot",
        "a home directory": r"^/(?:home|root|users?)/",
    }
)
_OPERATIONS = Phrases(
    {
        "execute": r"\bexec(?:ve|ute|uting)?\b|run program",
        "mount": r"\bu?n?mount(?:ing)?\b",
        "rename": r"\b(?:renam(?:e|ing)|mv)\b",
        "remove": r"\b(?:unlink(?:at)?|rm|rmdir|remov(?:e|ing)|delet(?:e|ing))\b",
        "change the owner or mode": r"\b(?:l?chown|chmod|changing (?:ownership|permissions))\b",
        "write": r"\b(?:p?writ(?:e|ev|ing)|f?sync|fdatasync|flush|append(?:ing)?|extend|fallocate)\b",
        "create": r"\b(?:creat(?:e|ing)?|mkdir(?:at)?|mks?temp|touch)\b",
        "open": r"\b(?:f?open(?:at|ing)?|l?stat|access)\b",
        "read": r"\bp?read(?:ing|dir)?\b",
    }
)
_PORT = re.compile(r"(?:[g-z\]]|\.[a-z]+|\.\d{1,3}):(\d{2,5})\b(?![.:]\d|\))|\bport[ =](\d{2,5})\b")
_INTERFACE_FILE = re.compile(r"[a-z]+(?:\.[a-z_]+)+")
_SOURCE_LINE = re.compile(r"\.(?:go|java|py|c|cc|cpp|rs|js|rb|scala):\d+")
_FIRST_EPHEMERAL_PORT = 32768
_MESSAGES = re.compile("|".join(message for _, message in _ERRORS.values()), re.IGNORECASE)
MAX_CONTEXT = 600  # a longer line is a paragraph, whose other words are about other things


def read(lines: Lines, index: int) -> Iterator[Sighting]:
    line = lines[index]
    # Numbers differ between systems, so words decide where there are both.
    numbered = [_BY_NUMBER[number] for number in re.findall(_NUMBERED, line.text) if number in _BY_NUMBER]
    context = _context(line.text)
    for name in _WORDINGS.all_in(line.text) or numbered:
        if name in _NETWORK:
            yield from sighted("errno", name, at=line)
            yield from detailed("errno.operation", name, _service_port(context), at=line)
            continue
        path = _last_path(context)
        resource = _RESOURCES.first_in(context)
        if name in ("EMFILE", "ENFILE") and resource != _INOTIFY:
            resource = path = ""  # any call may be the one that finds the table full
        yield from sighted("errno", name, f"on {resource or 'a file'}" if resource or path else "", at=line)
        if path.startswith(("/sys/", "/proc/")):
            # Each of these files is another request to the kernel, with its own reasons to refuse.
            yield from detailed("errno.interface", name, _file_name(path), at=line)
        target = resource or (path and (_PATH_CLASSES.first_in(path) or "a data file"))
        if target and (operation := _OPERATIONS.first_in(_PATH.sub("", context))):
            yield from detailed("errno.operation", name, f"{operation}, on {target}", at=line)


def _context(text: str) -> str:
    """The words around the message, without those of the message itself."""
    start = max(hit.start() - MAX_CONTEXT // 2, 0) if (hit := _MESSAGES.search(text)) else 0
    return _SOURCE_LINE.sub("", _MESSAGES.sub(" ", text[start : start + MAX_CONTEXT]))


def _last_path(context: str) -> str:
    paths = _PATH.findall(context)
    return paths[-1] if paths else ""


def _file_name(path: str) -> str:
    name = path.rpartition("/")[2].rstrip(":.")
    return f"on {name}" if _INTERFACE_FILE.fullmatch(name) else ""


def _service_port(context: str) -> str:
    ports = [int(after_host or named) for after_host, named in _PORT.findall(context)]
    return next((f"on port {port}" for port in reversed(ports) if port < _FIRST_EPHEMERAL_PORT), "")


FAMILY = Family(f"{_WORDINGS.cue}|{_NUMBERED}", read)
