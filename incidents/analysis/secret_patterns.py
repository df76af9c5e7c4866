"""What secrets look like: by their shape, by the name before them, or by the command that takes them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import re2

from incidents.analysis.lines.cues import Cues

Span = tuple[int, int]

# How far a pattern reads past its cue, besides the rest of that line.
_REACH = 1300

_PASSWORD = r"pass(?:wor[dt]|wd|phrase)|[_.-]pass|[\w.-]pwd|(?-i:[Pp]wd)"
_NAME = (
    rf"(?i:{_PASSWORD}|secret|token|credentials?|client-key-data|\bpsk|tls\.key|\.docker(?:configjson|cfg)"
    r"|(?:api|access|secret|private|preshared|account|auth|license|routing|signing|encryption)[_.-]?key"
    r"(?:[_-]base)?)"
)
_QUOTE = r"""\\{0,3}["']"""
_BARE = r"""(?P<secret>[^\s"'\\&,;=][^\s"'\\&,;]*+)"""
_QUOTED = rf"""(?P<quote>{_QUOTE})(?P<secret>(?:(?!(?P=quote))(?:\\.|[^\\\n])){{1,4096}}+)(?P=quote)"""
# A word of a shell command, or all that stands between its quotes.
_ARGUMENT = rf"""(?:{_QUOTE})?(?P<secret>(?<=["'])(?! )[^\n"'\\]++|[^\s"'\\;|-][^\s"'\\]*+)"""
_PARAMETER = r"""\w++=(?:"[^"\n]*+"|[^\s"',]++)"""
# In a JSON log line, the message ends before the line does.
_END_OF_LINE = r"""(?= *+(?:\r?\n|\Z|\\[rn]|"[,} \n]|"\Z))"""
# A backslash at the end of a message, and Compose's prefix on the next, which is no pipe.
_CONTINUATION = r"\\(?:\\\\n[^\n]{0,200}+|\r)?\n(?:[\w.-]{1,60}+ ++\|)?+"
_NEXT_LINE = r"[^\n]{0,300}+\n[^\n]{0,300}?"

_SHAPES = "|".join(
    (
        r"(?:AKIA|ASIA)[0-9A-Z]{16}\b",
        r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}|gl(?:pat|rt|dt|sa)[-_][\w-]{20,}",
        r"xox[abeprs]-[\w-]{10,}|xapp-\d-[\w-]{10,}",
        r"AIza[\w-]{35}|ya29\.[\w-]{20,}",
        r"[sr]k_(?:live|test)_\w{16,}|sk-(?:proj-|ant-)[\w-]{20,}|sk-[A-Za-z0-9]{32,}",
        r"(?:npm|hf)_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{30,}|hv[sb]\.[\w-]{24,}|dop_v1_[0-9a-f]{64}",
        r"SG\.[\w-]{16,}\.[\w-]{16,}|ATATT[\w=-]{30,}|(?:api|cli)-[a-z0-9]{28}\b",
        r"eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*",
        r"AQ[A-D][A-Za-z0-9+/]{35}==|AGE-SECRET-KEY-1\w{50,}",  # Ceph, age
    )
)
_HASH_SCHEMES = (
    r"\$(?:[1567y]|2[abxy]|gy|apr1|argon2(?:id|i|d)|scrypt|pbkdf2[\w-]*)\$"
    r"|pbkdf2_sha\d+\$|SCRAM-SHA-\d+\$|\{S?(?:SHA\d*|MD5)\}"
)
_WEBHOOKS = (
    r"hooks\.slack\.com/(?:services|workflows|triggers)/|discord(?:app)?\.com/api/webhooks/"
    r"|api\.telegram\.org/bot|\.office(?:365)?\.com/webhook(?:b2)?/"
)
# Settings and statements whose value follows without = or :.
_DIRECTIVES = (
    rf"\b(?:(?:ENV|ARG|configure set|mysqladmin .{{0,100}}) \w*{_NAME}|bindpw|rootpw|auth_pass|r[ow]community"
    r"|insecure-password|AUTH|vault login|ConvertTo-SecureString) +"
    r"""|stats auth \w+:|PASSWORD\(|auth=\(\\?["'][\w@.-]*\\?["'], *"""
)
# Programs, and the option that is followed by their password.
_COMMANDS = {
    r"(?:mysql\w*|mariadb[\w-]*)": r"-p",
    r"(?:redis|valkey|keydb)-(?:cli|benchmark)": r"(?:-a|--pass) +",
    r"(?:mongo(?:sh|dump|restore|export|import)?|cqlsh|beeline)": r"-p +",
    r"(?:docker|podman|buildah|skopeo|registry|oc|az|vault) login": r"-p[ =]*",
    r"(?:ipmitool|sqlcmd|mosquitto_[ps]ub)": r"-P *",
    r"(?:racadm|ipmi(?:power|console|-\w+))": r"-p +",
    r"ldap(?:search|add|modify|delete|whoami|passwd)": r"-w *",
    r"curl": r"""(?:-u *|-U +|--(?:proxy-)?user[ =]+)\\?["']?[\w.@\\-]*:""",
    r"(?:keytool|jarsigner)": r"-(?:src|dest)?(?:store|key)pass +",
    r"openssl": r"pass:",
    r"snmp(?:walk|get|set|bulkwalk)": r"-[cAX] +",
    r"rabbitmqctl": r"(?:add_user|change_password) +\S+ +",
    r"htpasswd": r"-\w*b\w* +\S+ +\S+ +",
    r"smbclient": r"""-U *["']?[\w.@\\/-]+%""",
    r"(?:sqlplus|sqlldr|expdp|impdp|rman)": r"""(?:userid=)?["']?\w+/""",
}

_PLACEHOLDER = re.compile(
    r"\[redacted|(?:null|nil|none|true|false|yes|no|undefined|required|x+|\*+|\.+|\$[A-Z_]+|%s|0x0\)?)$"
    r"|[|>]-?$"
    r"|\$[{(]|\{|<[\w -]*+(?:>|$)",
    re.IGNORECASE,
)
_CODE_OR_PATH = re.compile(
    r"[A-Za-z_][\w.]*+[(\[<]|\[|https?://|\d{4}-\d\d-\d\dT|[a-z]++(?:\.[a-z]++){2,}(?:$|\.[A-Z])|~?\.{0,2}/[a-z._-]++(?:/|$)"
)
# `InvalidToken: attempt_7 not found` names a class of error, and what follows is its message.
_ERROR_CLASS = re.compile(r"(?:Invalid|Expired|Bad|Unknown|Missing|[Uu]nexpected )$")
_RANDOM = re.compile(r"(?=.*[A-Za-z])(?=.*[\d!@#$%^*+]).{6}|[A-Za-z]{24}")
_WORD_BEFORE = re.compile(r"(?<![\w.:/=-])[A-Za-z][a-z]++ $")

_KEY_HEADER = r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
_KEY_GAP = r"(?:[\s>]|\\[rn])*+"
_KEY_BODY = re.compile(
    rf"(?:\s|\\n)*+(?P<secret>(?:{_KEY_GAP}(?:[A-Za-z0-9+/=]{{16,}}+(?![^\s\\\"'-])"
    r"|(?:Proc-Type|DEK-Info|Version): \S++"
    rf"|[A-Za-z0-9+/=]++(?={_KEY_GAP}-----)))++)(?={_KEY_GAP}(?:-----END|\Z)| ?\.\.\.)"
)
_KEY_LINE = re.compile(r"[A-Za-z0-9+/=]{40,}+")
_LAST_KEY_LINE = re.compile(rf"(?<![A-Za-z0-9+/=])[A-Za-z0-9+/=]{{4,}}+{_END_OF_LINE}")
# Headers and empty lines stand between BEGIN and the body.
_MOST_LINES_WITHOUT_KEY = 4
_LINE = re.compile(r"[^\n]++")
_PASSWORD_HEADING = re.compile(r"\| *+(?i:passw(?:or)?d) *+\|")
_CELL = re.compile(r"\|++ *+(?P<secret>[^|\n]{0,200}?) *+(?=\|)")


def _is_given(hit: re.Match[str]) -> bool:
    return not _PLACEHOLDER.match(hit["secret"])


def _is_literal(hit: re.Match[str]) -> bool:
    return _is_given(hit) and not _CODE_OR_PATH.match(hit["secret"])


def _looks_random(hit: re.Match[str]) -> bool:
    is_error = _ERROR_CLASS.search(hit.string, max(hit.start() - 12, 0), hit.start())
    return not is_error and _is_literal(hit) and bool(_RANDOM.match(hit["secret"]))


def _is_setting(hit: re.Match[str]) -> bool:
    """It opens its line or follows a log prefix. After a word, it is part of a sentence."""
    return _is_literal(hit) and not _WORD_BEFORE.search(hit.string, max(hit.start() - 30, 0), hit.start())


def _is_no_word(hit: re.Match[str]) -> bool:
    return _is_literal(hit) and not re.fullmatch(r"[A-Za-z][a-z]*[.:]?", hit["secret"].split()[0])


@dataclass(frozen=True, slots=True)
class _Rule:
    cue: str  # RE2; the pattern runs only on text that has it
    pattern: str  # its group `secret` is masked
    applies: Callable[[re.Match[str]], bool] = _is_given

    def hits(self, text: str) -> Iterator[re.Match[str]]:
        pattern = re.compile(self.pattern)
        for start, end in _around(self.cue, text) if len(text) > _REACH else [(0, len(text))]:
            yield from filter(self.applies, pattern.finditer(text, start, end))


def _around(cue: str, text: str) -> list[Span]:
    """The stretches near a cue, each to the end of a line. Patterns are slow on the rest of a long log."""
    stretches: list[Span] = []
    for hit in re2.finditer(cue, text):
        start, end = max(hit.start() - _REACH // 4, 0), hit.end() + _REACH
        if stretches and start <= stretches[-1][1]:
            start, covered = stretches.pop()
            if end <= covered:
                stretches.append((start, covered))
                continue
        stretches.append((start, text.find("\n", end) + 1 or len(text)))
    return stretches


def _command_rule(program: str, option: str) -> _Rule:
    rest_of_command = rf"(?:{_CONTINUATION}|(?! && | \| |; )[^\n]){{0,500}}?"
    # A command may take two secrets, so the search for the second starts at the first.
    start = rf"\b{program} {rest_of_command}(?<=\s){option}"
    again = rf"(?:{rest_of_command}(?<=\s){option}{_ARGUMENT.replace('secret', 'second')})?"
    return _Rule(rf"\b{program} ", f"{start}{_ARGUMENT}{again}", _is_literal)


_BY_SHAPE = (
    _Rule(rf"\b(?:{_SHAPES})", rf"(?<![\w-])(?P<secret>{_SHAPES})"),
    _Rule(
        _HASH_SCHEMES, rf"(?<![\w$])(?:{_HASH_SCHEMES})(?P<secret>(?:[\w./+=$,]|(?<=\d):(?=\w{{8}})){{20,}}+)"
    ),
    _Rule(r"\*[0-9A-F]{40}|md5[0-9a-f]{32}", r"(?<![\w*])(?:\*|md5)(?P<secret>[0-9A-F]{40}|[0-9a-f]{32})\b"),
    _Rule(_WEBHOOKS, rf"(?:{_WEBHOOKS})(?P<secret>[\w/:@-]{{16,}})"),
)
_IN_ADDRESSES = (
    _Rule(
        r"://[^\s/:@]*:\S+@",
        # After a port comes a path, and before a digest a tag.
        r"://(?!\[[\da-f]*+:)[^\s/:@]*+:(?!(?:\d{1,5}|(?i:\W{0,2}\w*port\W?))?[/?])"
        r"(?P<secret>[^\s/\"]{1,256}|[^\s\"@]{1,256})@(?!sha256:)",
    ),
    _Rule(r"(?i)%3A%2F%2F\S+%40", r"(?i)%3A%2F%2F[\w.-]*+%3A(?!\d{1,5}%2F)(?P<secret>[\w%.~-]{1,256}?)%40"),
    _Rule(
        r"@(?:tcp6?|unix)\(", r"(?<![\w.-])[\w.-]{1,64}+:(?!//)(?P<secret>[^\s\"']{1,128})@(?:tcp6?|unix)\("
    ),
    _Rule(r"jdbc:oracle:", r"jdbc:oracle:\w++:\w++/(?P<secret>[^\s@]{1,128}+)@"),
    _Rule(
        r"@(?://|[\w.-]+:152\d)", r"(?<![\w./-])\w{1,64}+/(?P<secret>[^\s@/]{1,128}+)@(?://|[\w.-]++:152\d)"
    ),
    _Rule(
        r"(?i)[?&](?:sig|key|[\w-]*signature)=",
        rf"(?i)[?&](?:sig|key|[\w-]*signature)={_BARE}",
        _looks_random,
    ),
)
_IN_HEADERS = (
    _Rule(
        r"(?i)authorization\W{1,8}\w",
        rf"(?i:authorization)(?:{_QUOTE})? *+(?::|=>?) *+(?:\[(?!redacted))?(?:{_QUOTE})?"
        r"(?:[A-Za-z][\w-]{1,24}+ ++)?"
        rf"""(?P<secret>{_PARAMETER}(?:, *+{_PARAMETER})*+|[^\s"'\\,;]{{6,}}+)""",
        _is_no_word,
    ),
    _Rule(r"[Bb]earer +[\w.~+/-]{16}", r"[Bb]earer ++(?P<secret>[\w.~+/=-]{16,})", _looks_random),
    _Rule(
        r"(?i)cookie: *[\w.-]+=", r"(?i)(?<![\w])cookie: *+[\w.-]++=\"?(?P<secret>[^\s;\"'\\][^\r\n\"'\\]*+)"
    ),
)
_BY_NAME = (
    _Rule(
        rf"""{_NAME}(?:{_QUOTE})? *(?:=>?|:=?) *{_QUOTE}""",
        rf"{_NAME}(?:{_QUOTE})? *+(?:=>?|:=?) *+{_QUOTED}",
        # `"bad token: " + token + "."` has a quote after the name, but no value.
        lambda hit: _is_given(hit) and not hit["secret"].lstrip().startswith(("+ ", ", ", ")")),
    ),
    _Rule(rf"{_NAME}=", rf"{_NAME}={_BARE}", _is_literal),
    _Rule(
        rf"(?i)(?:{_PASSWORD}|secret)(?::| +=) +\S",
        rf"(?i)(?<![\w.-])[\w.-]{{0,60}}(?:{_PASSWORD}|secret)(?::| +=) ++"
        rf"(?P<secret>[^\s\"'\\]++)(?<!;){_END_OF_LINE}",
        _is_setting,
    ),
    _Rule(
        rf"{_NAME}(?:{_QUOTE})?(?::| +=| +is| *\|) *(?:[^\s\d!@#$%^*+]*[\d!@#$%^*+]|[A-Za-z]{{24}})",
        rf"{_NAME}(?:{_QUOTE})?(?::| ++=|(?<=word) ++is(?= )|(?<=word) *+\|) *+(?!\|){_BARE}",
        _looks_random,
    ),
    _Rule(
        rf"(?i)(?:{_PASSWORD})(?: is)?: *(?:[|>]-?)?\n",
        rf"(?i:{_PASSWORD})(?: is)?: *+(?:[|>]-?)?\n[\s>]{{0,20}}+{_BARE}(?<!:){_END_OF_LINE}",
        _looks_random,
    ),
    _Rule(rf"--[\w-]*{_NAME} ", rf"(?<![\w-])--[\w-]{{0,40}}{_NAME} +(?:{_QUOTE})?{_BARE}", _looks_random),
    # As an item of a list of arguments, a subscript, a constant or an attribute.
    _Rule(
        rf"""{_NAME}(?:{_QUOTE}(?:,|\] *=| +value=)|\r?\n *- )""",
        rf"""{_NAME}(?:{_QUOTE}(?:,|\] *+=| ++value=) *+{_QUOTE}|(?<=--password)\r?\n *+- ++["']?){_BARE}""",
        _looks_random,
    ),
    _Rule(
        rf"{_NAME}(?:>|</name>)",
        rf"(?:<[\w.-]{{0,40}}{_NAME}>|{_NAME}</name>(?:\s*+|{_NEXT_LINE})<value>)(?P<secret>[^<\s]{{1,4096}}+)</",
    ),
    _Rule(
        rf"name\W{{1,8}}\w*{_NAME}\W",
        rf"name(?:{_QUOTE})?: *+(?:{_QUOTE})?\w{{0,60}}{_NAME}\b(?:{_QUOTE})?(?:(?:,|\s|\\n)*+|{_NEXT_LINE})"
        rf"(?:{_QUOTE})?\bvalue(?:{_QUOTE})?: *+{_ARGUMENT}",
        _is_literal,
    ),
)
_IN_CONFIGURATION = (
    _Rule(
        r"(?i)identified +(?:by|with) |password +(?:for .*= *)?\(?'",
        r"(?i)(?:identified(?: ++with ++\S++)? ++(?:by|as)(?: ++password)?|\bpassword(?: for \S+ ?=)?) ++"
        r"\\?['\"](?P<secret>[^'\"\\\n]{1,256}+)\\?['\"]",
    ),
    _Rule(r"(?i)identified +by ", rf"(?i:identified ++by) ++{_BARE}", _looks_random),
    _Rule(
        r"(?i)requirepass|masterauth",
        rf"(?i:requirepass|masterauth) ++{_ARGUMENT}{_END_OF_LINE}",
        _is_literal,
    ),
    _Rule(r"(?i)requirepass|masterauth", rf"(?i:requirepass|masterauth) ++{_ARGUMENT}", _is_no_word),
    _Rule(_DIRECTIVES, rf"(?:{_DIRECTIVES})(?:{_QUOTE})?{_BARE}", _looks_random),
    _Rule(
        r"echo .*(?:-stdin|chpasswd|sudo -S)",
        r"""\becho (?:-n )?\\?["']?(?:\w++:)?(?P<secret>[^\s"'\\|]++)"""
        r"""\\?["']? *+\|[^\n|]{0,200}(?:-stdin|chpasswd|sudo -S)""",
        _is_literal,
    ),
    _Rule(r":5432:[\w*-]+:", rf":5432:[\w*-]++:[\w*-]++:{_BARE}{_END_OF_LINE}", _is_literal),  # .pgpass
    _Rule(r"sshpass ", rf"sshpass ++(?:-v ++)?-p *+{_ARGUMENT}", _is_literal),
    _Rule(
        r"(?s)machine .*login .*password ",
        rf"\bmachine ++\S++(?: ++|{_NEXT_LINE})login ++\S+?(?: ++|{_NEXT_LINE})password ++{_ARGUMENT}",
    ),
    _Rule(
        r"""auth\\*": *\\*"\w""",
        rf"""\bauth{_QUOTE}: *+{_QUOTE}(?P<secret>[A-Za-z0-9+/=]{{12,}}+)""",
        _is_no_word,
    ),
    _Rule(
        r"(?i)(?:private|preshared) key: ", r"(?i:private|preshared) key: ++(?P<secret>[A-Za-z0-9+/]{43}=)"
    ),
)
_RULES = (
    *_BY_SHAPE,
    *_IN_ADDRESSES,
    *_IN_HEADERS,
    *_BY_NAME,
    *_IN_CONFIGURATION,
    *(_command_rule(program, option) for program, option in _COMMANDS.items()),
)
_CUES = Cues(*(rule.cue for rule in _RULES))


def find_secrets(text: str) -> Iterator[Span]:
    """In no order, and they may overlap."""
    if "PRIVATE KEY" in text:
        yield from _private_keys(text)
    if "|" in text and _PASSWORD_HEADING.search(text):
        yield from _password_columns(text)
    for number in _CUES.found_in(text):
        for hit in _RULES[number].hits(text):
            yield hit.span("secret")
            if hit.groupdict().get("second"):
                yield hit.span("second")


def _password_columns(text: str) -> Iterator[Span]:
    column = None
    for line in _LINE.finditer(text):
        cells = list(_CELL.finditer(text, *line.span()))
        names = [cell["secret"].lower() for cell in cells]
        if not cells and not line[0].startswith("+-"):
            column = None
        elif column is None:
            column = next((n for n, name in enumerate(names) if n and name in ("password", "passwd")), None)
        elif column < len(cells) and _looks_random(cells[column]):
            yield cells[column].span("secret")


def _private_keys(text: str) -> Iterator[Span]:
    headers = list(re.finditer(_KEY_HEADER, text))
    for header, end in zip(headers, [*(later.start() for later in headers[1:]), len(text)], strict=False):
        if body := _KEY_BODY.match(text, header.end(), end):
            yield body.span("secret")
        else:
            yield from _key_lines(text, header.end(), end)


def _key_lines(text: str, start: int, end: int) -> Iterator[Span]:
    """A key that was logged or cut off. Its lines are known by their look, whatever their prefix."""
    without_key, previous = 0, (start, start)
    for line in _LINE.finditer(text, start, end):
        found = [hit.span() for hit in _KEY_LINE.finditer(text, *line.span())]
        yield from found
        if "-----END" in line[0]:
            yield from (hit.span() for hit in _LAST_KEY_LINE.finditer(text, *previous))
            return
        without_key, previous = 0 if found else without_key + 1, line.span()
        if without_key > _MOST_LINES_WITHOUT_KEY:
            return
