import json
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from incidents.analysis.redaction import MASK, redact
from ingest.markup import html, jira_wiki, markdown, plain, remarkup

SECRET = "x7Kq2mPz9vLw4Rt8"
CARRIERS = [
    "DB_PASSWORD={} ./migrate",
    "password: {}",
    "  bind_password = {}",
    "retrying with api_key: {} in 5s",
    "the password is {}",
    '{{"client_secret": "{}", "scope": "read"}}',
    r"body=\"{{\"token\":\"{}\"}}\"",
    "'password' => '{}',",
    "Authorization: Bearer {}",
    "curl -H 'X-Api-Key: {}' https://example.org",
    "Cookie: session={}",
    "postgres://app:{}@db.example.org/app",
    "https://example.org/feed?access_token={}&page=2",
    "https://example.org/blob?sig={}",
    "login --password {} --verbose",
    "mysql -u root -p{} app",
    "curl -u deploy:{} https://example.org",
    "CREATE USER app IDENTIFIED BY '{}';",
    "<password>{}</password>",
    "<name>store.secret.key</name>\n<value>{}</value>",
    "- name: SMTP_PASSWORD\n  value: {}",
    "https://hooks.slack.com/services/{}",
    "alter role app with password '{}';",
    "CREATE USER 'app'@'%' IDENTIFIED WITH caching_sha2_password BY '{}';",
    "create user app identified by {};",
    "curl -sS \\\n  -u deploy:{} \\\n  https://example.org",
    "next=amqp%3A%2F%2Fapp%3A{}%40mq.example.org",
    "Authorization: GenieKey {}",
    "Authorization: {}",
    "https://acme.webhook.office.com/webhookb2/{}",
    '{{"name": "SMTP_PASSWORD", "value": "{}"}}',
    '"name": "API_TOKEN",\n  "value": "{}"',
    "tls.key: {}",
    ".dockerconfigjson: {}",
    '{{"auths": {{"registry.example.org": {{"auth": "{}"}}}}}}',
    "redis-cli -h cache -a {} ping",
    "requirepass {}",
    "sshpass -p {} ssh -p 2222 root@db7",
    "ipmitool -I lanplus -U root -P {} chassis status",
    "docker login -u ci -p {} registry.example.org",
    "ldapsearch -x -D cn=admin -w {} uid=7",
    "machine git.example.org login ci password {}",
    "machine git.example.org\n  login ci\n  password {}",
    "app:{}@tcp(db7:3306)/app",
    "jdbc:oracle:thin:app/{}@db7:1521:orcl",
    "connect app/{}@//db7/orcl",
    "PresharedKey = {}",
    "| password | {} |",
    '["mysql", "--password", "{}"]',
    "ENV DB_PASSWORD {}",
    'os.environ["DB_PASSWORD"] = "{}"',
    "define('DB_PASSWORD', '{}');",
    '<add key="DbPassword" value="{}"/>',
    "echo {} | docker login --password-stdin",
    'echo "root:{}" | chpasswd',
    "db7:5432:app:app:{}",
    "keytool -list -storepass {0} -keypass {0}",
    "openssl rsa -passin pass:{} -in app.key",
    "aws configure set aws_secret_access_key {}",
    "SET PASSWORD FOR app = PASSWORD('{}')",
    "mysqladmin -u root password {}",
    "rabbitmqctl add_user app {}",
    "htpasswd -b users.txt admin {}",
    "bindpw {}",
    'psk="{}"',
    "stats auth admin:{}",
    "snmpwalk -v3 -A {0} -X {0} switch-7",
    'get(url, auth=("admin", "{}"))',
]
HARMLESS = [
    "FATAL: password authentication failed for user app",
    "Invalid password: try again later",
    "authorization: basic auth is disabled",
    "The token is expired, so renew the secret.",
    "InvalidToken: attempt_1431_0001 not found",
    'secret "signing-keys" not found',
    "Token token = provider.getToken(user);",
    'LOG.warn("bad token: " + token + " from " + user);',
    "password=${DB_PASSWORD} token=null secret=<your secret>",
    "PWD=/home/app token_file=/run/secrets/token max_tokens=4096",
    'export PATH="$PWD:$HOME/bin"',
    "fixed in 3f2a9c1d7e5b4a6f8c0d2e4f6a8b0c1d3e5f7a9b",
    "ssh://git@example.org:2222/app.git and https://example.org:8443/a@b",
    "mysql -u root -p app",
    "docker run -p 8080:80 app && redis-cli -p 6380 ping",
    "docker login registry.example.org && mkdir -p build2",
    "docker://registry:v2@sha256:3f2a9c1d7e5b4a6f8c0d2e4f6a8b0c1d",
    "kinit nn/db7.example.org@EXAMPLE.ORG",
    "at org.example.Client$1$2.run(Client.java:7)",
    "Authorization: Required for every call",
    "password: {{ vault_db_password }} or {{.Values.password}}",
    "tls.key: /etc/ssl/private/app.key",
    "Set `password` in the *secret* named `db-7`.",
    "Invalid token: org.example.security.Manager$InvalidToken",
    "AUTH failed for ENV PASSWORD_FILE /run/secrets/db",
    "the requirepass option is unset",
    "PublicKey = " + "Qk" * 21 + "Q=",
]


@pytest.mark.parametrize("carrier", CARRIERS)
def test_a_secret_is_masked_and_its_surroundings_kept(carrier):
    assert redact(carrier.format(SECRET)) == carrier.format(MASK)


def test_secrets_far_apart_in_a_long_log_are_all_masked():
    filler = "\nGröße: nothing to hide in this line\n" * 60
    log, masked = (filler.join(carrier.format(value) for carrier in CARRIERS) for value in (SECRET, MASK))

    assert redact(log) == masked


@pytest.mark.parametrize(
    "text", ['password="correct horse"', "password: correcthorse", "password=horse.battery"]
)
def test_a_password_of_plain_words_is_masked(text):
    assert "horse" not in redact(text)


@pytest.mark.parametrize(
    "token",
    [
        "AKIA" + "A7" * 8,
        "ghp_" + "a1" * 18,
        "glpat-" + "b2" * 10,
        "xoxb-" + "12-" * 6 + "z",
        "AQB" + "d4" * 17 + "A==",
        ".".join(["eyJ" + "c" * 12] * 3),
    ],
)
def test_a_token_of_a_known_shape_is_masked_anywhere(token):
    assert redact(f"tried {token} twice") == f"tried {MASK} twice"


@pytest.mark.parametrize("newline", ["\n", "\\n", " ", "\n> "])
def test_a_private_key_is_masked_however_it_is_pasted(newline):
    header, footer = (f"-----{edge} EC PRIVATE KEY-----" for edge in ("BEGIN", "END"))

    masked = redact(newline.join([header, "Qk" * 32, "Qk" * 32, "Qk==", footer, "then it failed"]))

    assert "Qk" not in masked
    assert masked.endswith("then it failed")


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("amqp://app:Zm9v/YmFy+x@mq7/vhost", f"amqp://app:{MASK}@mq7/vhost"),
        (f"root:$6$saltsalt${'Qk' * 43}:19000:0", f"root:$6${MASK}:19000:0"),
        (f"admin:$2y$10${'Qk' * 26}", f"admin:$2y${MASK}"),
        (f"userPassword:: {{SSHA}}{'Qk' * 16}", f"userPassword:: {{SSHA}}{MASK}"),
        (f"| app | *{'4F' * 20} |", f"| app | *{MASK} |"),
        ('Authorization: Digest username="ci", response="6629fae4"', f"Authorization: Digest {MASK}"),
        (f"password: |\n  {SECRET}\nuser: app", f"password: |\n  {MASK}\nuser: app"),
        (f"- --password\n  - {SECRET}", f"- --password\n  - {MASK}"),
        (
            f"| User | Password |\n|---|---|\n| app7x2 | {SECRET} |",
            f"| User | Password |\n|---|---|\n| app7x2 | {MASK} |",
        ),
        (f"The password is:\n```\n{SECRET}\n```", f"The password is:\n```\n{MASK}\n```"),
    ],
)
def test_addresses_hashes_and_blocks_lose_only_their_secret(text, masked):
    assert redact(text) == masked


# For each markup: its converter, how it sets words off, and how it spells a block of code.
MARKUPS = {
    "jira": (
        jira_wiki.to_entry_text,
        ["{{%s}}", "*%s*", "_%s_", "{color:red}%s{color}"],
        "{code}\n%s\n{code}",
    ),
    "remarkup": (remarkup.to_entry_text, ["`%s`", "**%s**", "##%s##", "!!%s!!"], "```\n%s\n```"),
    "markdown": (markdown.to_entry_text, ["`%s`", "**%s**", "*%s*", "<code>%s</code>"], "```\n%s\n```"),
    "html": (html.to_entry_text, ["<code>%s</code>", "<b>%s</b>", "<tt><i>%s</i></tt>"], "<pre>%s</pre>"),
    "plain": (plain.to_entry_text, ["`%s`", "*%s*", "“%s”"], "%s"),
}
COLOURS = ["%s", "\x1b[1;31m%s\x1b[0m", "#033[32m%s#033[0m", "^[[33m%s^[[m"]
SHIPPERS = {
    "none": lambda line: line,
    "journal": lambda line: f"Mar 04 03:12:07 db7 deploy[812]: {line}",
    "syslog": lambda line: f"<14>1 2026-03-04T03:12:07Z db7 deploy 812 - - {line}",
    "containerd": lambda line: f"2026-03-04T03:12:07.000000001Z stdout F {line}",
    "compose": lambda line: f"web-1  | {line}",
    "unlisted": lambda line: f"03:12:07 812 TRACE deploy.steps [run: 7] {line}",
    "reply": lambda line: f"> {line}",
    "json": lambda line: json.dumps({"log": f"{line}\n", "stream": "stdout"}),
}
KEY = "\n".join(
    ["-----BEGIN RSA PRIVATE KEY-----", SECRET * 4, SECRET * 4, SECRET, "-----END RSA PRIVATE KEY-----"]
)


@settings(max_examples=500)
@given(st.data(), st.sampled_from(sorted(MARKUPS)), st.booleans(), st.sampled_from(" \t\xa0"))
def test_a_secret_is_masked_whatever_markup_sets_it_off(data, markup, converted, space):
    convert, styles, _ = MARKUPS[markup]
    name = data.draw(st.sampled_from(["password", "api_key", "Authorization", "client_secret"]))
    label = data.draw(st.sampled_from([f"{name}:", f"{styles[1] % name}:", styles[1] % f"{name}:"]))
    text = f"Log in with {label}{space}{data.draw(st.sampled_from(styles)) % SECRET} and retry."

    masked = redact(convert(text) if converted else text)

    assert SECRET not in masked
    assert "and retry" in masked


@settings(max_examples=1000)
@given(
    st.sampled_from([*CARRIERS, KEY]),
    st.sampled_from(COLOURS),
    st.sampled_from(sorted(SHIPPERS)),
    st.sampled_from(sorted(MARKUPS)),
)
def test_a_secret_is_masked_whatever_shipper_logged_it(carrier, colour, shipper, markup):
    convert, _, block = MARKUPS[markup]
    log = "\n".join(map(SHIPPERS[shipper], carrier.format(colour % SECRET).split("\n")))

    masked = redact(convert(block % (escape(log) if markup == "html" else log)))

    assert SECRET not in masked
    assert MASK in masked


@pytest.mark.parametrize("text", HARMLESS)
def test_text_without_a_secret_is_unchanged(text):
    assert redact(text) == text


def test_characters_that_databases_refuse_are_removed():
    assert redact("pass\0word=a \ud83d é") == f"password={MASK} \ufffd é"


EXAMPLES = [carrier.format(SECRET) for carrier in CARRIERS] + HARMLESS
PIECES = sorted({*EXAMPLES, *" ".join(EXAMPLES).split(), *" \n\"'=:\\"})


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_masking_twice_changes_nothing(text):
    once = redact(text)

    assert redact(once) == once
