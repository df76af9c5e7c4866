"""What loggers and shippers put in front of a message."""

import re
from collections.abc import Sequence
from string import ascii_letters, digits

MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
CLOCK = r"\d\d?:\d\d:\d\d(?:[.,:]\d{1,9})?(?: ?(?:Z|UTC|GMT|[AP]M|[+-]\d\d:?\d\d)\b)?"
NUMERIC_TIME = rf"\d{{2,4}}[-/.](?:\d\d|{MONTH})[-/.]\d{{2,4}}[T _]{CLOCK}"
NAMED_TIME = rf"(?:[A-Z][a-z]{{2}} )?{MONTH} {{1,2}}\d\d?,?(?: \d{{4}})? {CLOCK}(?: \d{{4}}\b)?"
UPTIME = r"\[ {0,6}\d{1,9}\.\d{3,9}\]"
KLOG = r"[IWEF]\d{4} \d\d:\d\d:\d\d\.\d+ +\d+ [\w./-]+:\d+\]"

_BAD_LEVELS = "ERROR|ERR|WRN|FATAL|SEVERE|CRITICAL|CRIT|PANIC|EMERG|WARNING|WARN"
_LEVELS = f"{_BAD_LEVELS}|INFO|DEBUG|TRACE|NOTICE|AUDIT|LOG"
_TIME = f"(?:{NUMERIC_TIME}|{NAMED_TIME}|{CLOCK})"
_BRACKETS = r"\[(?!Errno|FIRING|RESOLVED|SSL)(?:[^][]|\[[^][]{0,80}\]){0,260}+\]"
_LOGGER = r"(?:[a-z]\w*\.)++[A-Z][\w$.]*+(?<!Exception)(?<!Error)"
_PROGRAM = r"[\w./@()-]{1,60}+(?:\[\d+\](?:\(\w+\))?)?:(?= |$)"
_SYSLOG = rf"(?:<\d+>)?{_TIME} (?!(?i:{_LEVELS})\b)[A-Za-z][\w.@/-]*+ (?!(?:{_LEVELS}):){_PROGRAM}"

# A message may start with brackets or a class name too, so those go only after one of these.
_STAMP = "|".join(
    (
        rf"\d\d/\d\d/\d\d {CLOCK} (?:{_LEVELS}) [A-Z][\w$]*+:",  # Spark names its logger without a package
        rf"{NUMERIC_TIME} (?:stdout|stderr) [FP]\b",
        _SYSLOG,
        rf"{_TIME} \d{{1,7}}(?= +\|? ?(?:{_LEVELS})\b)",  # with a process id
        rf"<\d+>1 {NUMERIC_TIME}(?: \S+){{4}} (?:-|{_BRACKETS})",
        rf"{_TIME}:?(?!\S)",
        rf"\[{_TIME}\]:?",
        rf"[\w./-]{{1,100}}+:(?:\d+:)?(?=\[?{NUMERIC_TIME})",  # grep names the file
        rf"(?:<\d>)?{UPTIME}",
        KLOG,
        rf"\d+:[MSCX] \d\d {MONTH} \d{{4}} {CLOCK} [#*.-]",
        r"kernel:|[\w./-]{1,60}+\[\d+\]:|\[pod/[\w./-]+\]|\[(?:junit|exec|java)\]",
        rf"(?:{_LEVELS}) +[a-z]\w*+(?:(?:\.[a-z_]\w*+)++(?= |$)|(?= \[))",  # with a module's name
        rf"(?:{_LEVELS})(?::[\w.]+:(?=\S)|:|(?= ))(?! CPU: )",
        rf"\[(?:\w*:)?(?i:{_LEVELS}|alert) *\]:?",
        r"[\w.-]{1,60}[-_]\d{1,3} +\|(?= )|[EW]:(?= )",
    )
)
_CONTEXT = "|".join(
    (
        rf"{_BRACKETS}:?",
        rf"{_LOGGER}(?::|(?= +[-(\[]))",
        r"\([\w$]+\.java:[\w<>$]+\(\d+\)\)|\d+#\d+:(?: \*\d+)?|[-|](?= )",
        r"\w+@\w+(?= +[A-Z]+:)|[A-Z][\w$]*:\d+(?= - )|[IWEC] \|",
    )
)
_PREFIX = re.compile(rf"(?:{_STAMP})(?:\s*+(?:{_STAMP}|{_CONTEXT})){{0,16}}+\s*")
_BAD_LEVEL = re.compile(
    rf"(?=[A-Z])\b(?:(?:{_BAD_LEVELS}|[WEF]\d{{4}}(?= \d))\b|[EW](?::| \|))"
    rf"| # (?<=\d # )|[\[:](?i:{_BAD_LEVELS}|alert) *\]"
)
_SYSLOG_PREFIX = re.compile(_SYSLOG)
_INDENT = re.compile(r"(?<=\S)(?: {3,}| ?\t)(?=\S)")
_DIGITS = re.compile(r"\d+")
_SHAPES = str.maketrans(ascii_letters + digits, "a" * len(ascii_letters) + "0" * len(digits), " ")
_FEWEST_SHARING = 3
_LOGGER_SUFFIX = re.compile(rf" \({_LOGGER}\)$")


def split_prefix(line: str) -> tuple[str, str]:
    """The prefix, which may be empty, and the message."""
    if not (prefix := _PREFIX.match(line)):
        return "", line
    message = line[prefix.end() :]
    return prefix[0], _LOGGER_SUFFIX.sub("", message) if message.endswith(")") else message


def shared_prefixes(lines: Sequence[str]) -> dict[int, int]:
    """The lengths of prefixes that no pattern need know, by line number.

    A logger that is handed a trace repeats its prefix on every line. So what consecutive lines share at
    their start, digits aside, is a prefix if some of them are indented after it and others are not.
    """
    lengths: dict[int, int] = {}
    tried_until = 0
    for number, line in enumerate(lines):
        if number < tried_until or ("   " not in line and "\t" not in line):
            continue
        indent = _INDENT.search(line, 0, 400)
        shape = _DIGITS.sub("0", line[: indent.start()]).split() if indent else []
        if sum(map(len, shape)) < 4:
            continue
        run: dict[int, int] = {}
        for neighbours in (range(number, len(lines)), range(number - 1, tried_until - 1, -1)):
            for other in neighbours:
                if not (length := _length_of_shape(lines[other], shape)):
                    break
                run[other] = length
        tried_until = max(run, default=number) + 1
        flush = (other for other, length in run.items() if not _INDENT.match(lines[other], length))
        if len(run) >= _FEWEST_SHARING and any(len(lines[other]) > run[other] for other in flush):
            lengths |= run
    return lengths


def _length_of_shape(line: str, shape: list[str]) -> int:
    words = line.split(None, len(shape))
    if _DIGITS.sub("0", " ".join(words[: len(shape)])).split() == shape:
        return len(line[: len(line) - len(words[-1])].rstrip()) if len(words) > len(shape) else len(line)
    return 0


def program_of(line: str) -> str:
    """What tells one program's lines from another's: its syslog tag, or else how its prefix begins."""
    if syslog := _SYSLOG_PREFIX.match(line):
        return syslog[0].rpartition(" ")[2].partition("[")[0].rstrip(":")
    return "".join(dict.fromkeys(line[:12].translate(_SHAPES)))


def has_bad_level(prefix: str) -> bool:
    """Whether the line was logged as a warning or worse."""
    return bool(_BAD_LEVEL.search(prefix))
