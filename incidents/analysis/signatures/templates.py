"""Reduces a message to the words that its program always prints."""

import re
from collections.abc import Iterator

BLANK = "…"
MAX_WORDS = 12
MIN_GIST = 3

# Fields whose value is itself a message. The others name the objects involved.
_MESSAGE_FIELD = re.compile(
    r"""\b(?:err|error|msg|message|reason|cause|desc|details?|explanation)"? ?[=:] ?"(?=\S)"""
)
_OBJECT_FIELD = re.compile(r"""(?<!\S)[A-Za-z_][\w.]*+=(?:"[^"]{0,300}+"|\[[^]]{0,300}+\]|\S*+)""")
# klog's quoted message, or one member of a JSON object that is printed over several lines.
_HEADLINE = re.compile(r'(?:"\w+" ?: )?"([^"]{1,600}+)"(?=,?$| \w+=)')
_CLAUSE_END = re.compile(r"\n|[:;] |(?<=[a-z)\]])[.!] |, (?=\w+: )| - | -- |\bdesc = ")
_ASIDE = re.compile(r" \(([^()\n]{1,300}+)\)")
_ENCLOSED = re.compile(
    r"""(?<!\w)(?:"[^"\n]{0,300}+"|[`'‘][^'`’\n]{0,300}+['`’](?!\w)|“[^”\n]{0,300}+”)"""
    r"|\[[^][\n]{0,300}+\]|\{[^{}\n]{0,300}+\}"
)
_VARIES = re.compile(r"[\d/\\@=…]|\w\.\w|\w:\w")
_CLASS_NAME = re.compile(r"(?:[a-z]\w*\.)++([A-Z][A-Za-z$]++)")
_CONSTANT = re.compile(
    r"(?i:i/o|n/a|and/or|node\(s|ext[234]|x509|ipv[46]|utf-?8|sha\d{1,3}|md5|s3a?|ec2|k8s|https?/?[123]"
    r"|nfs[34]|jbd2)"
    r"|AH\d{5}|ORA-\d{5}|[a-z]+(?:_[a-z]+)*_u?int\d\d\w*"
)
_BEFORE_CODE = frozenset({"code", "errno", "status", "signal", "xid", "error", "http", "exitcode", "rc"})
_UNITS = frozenset({"b", "kb", "mb", "gb", "tb", "kib", "mib", "gib", "ms", "s", "bytes", "sec", "secs"})
_PUNCTUATION = "()[]{}<>,.;:!?\"'`*#|-"


def template(message: str) -> str:
    """The first words, with a blank for each run of numbers, names, paths and quotations."""
    words: list[str] = []
    for token in _ENCLOSED.sub(BLANK, message[:600]).split():
        word = _masked(token.strip(_PUNCTUATION), words[-1] if words else BLANK)
        if word and (word != BLANK or (words and words[-1] != BLANK)):
            words.append(word)
            if len(words) == MAX_WORDS:
                break
    return " ".join(words).removesuffix(f" {BLANK}")


def _masked(word: str, previous: str) -> str:
    if word.isalpha():
        return "" if previous == BLANK and word.lower() in _UNITS else word
    if not _VARIES.search(word):
        return word.replace("’", "'").replace("(s", "s") if any(map(str.isalpha, word)) else ""
    if _CONSTANT.fullmatch(word) or (word.isdigit() and len(word) <= 4 and previous.lower() in _BEFORE_CODE):
        return word
    return name[1] if (name := _CLASS_NAME.fullmatch(word)) else BLANK


def clauses(message: str) -> Iterator[str]:
    """The parts of a message. Each layer of a program adds its own, so they are compared one by one."""
    if headline := _HEADLINE.match(message):
        message = f"{headline[1]}\n{message[headline.end() :]}"
    if '"' in message:
        message = _MESSAGE_FIELD.sub("\n", message)
    if "=" in message:
        message = _OBJECT_FIELD.sub("\n", message)
    asides = _ASIDE.findall(message) if "(" in message else []
    for clause in _CLAUSE_END.split("\n".join((_ASIDE.sub("", message), *asides)) if asides else message):
        if clause := clause.strip():
            yield clause


def length(template: str) -> int:
    """How many words a template has, blanks aside."""
    return len(template.split()) - template.count(BLANK)


def gist(message: str) -> str:
    """The template of a message's first clauses: as few as say something."""
    templates: list[str] = []
    for masked in filter(None, map(template, clauses(message[:600]))):
        templates.append(masked)
        if sum(map(length, templates)) >= MIN_GIST:
            break
    return ": ".join(templates)
