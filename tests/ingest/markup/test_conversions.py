from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest.markup import adf, html, jira_wiki, markdown, plain, remarkup
from ingest.records import InvalidRecord
from tests.support.exports import json_values

TEXT_MARKUPS = [jira_wiki, remarkup, markdown, html, plain]


@pytest.mark.parametrize(
    ("wiki", "expected"),
    [
        ("Fails: {code:java}\r\n*a* [b]\r\n{code} then", "Fails:\n\n```java\n*a* [b]\n```\n\nthen"),
        ("{code:title=A.java|borderStyle=solid}x{code}", "```\nx\n```"),
        ("{noformat}never closed {code}", "```\nnever closed {code}\n```"),
        ("{quote}Is it *full*?{quote}\nNo.", "> Is it full?\n\nNo."),
        ("{quote}never closed", "never closed"),
        ("bq. Is it full?\nNo.", "> Is it full?\nNo."),
        ("h2. Steps\n# stop\n## wait\n# start\n* done", "## Steps\n1. stop\n  1. wait\n2. start\n- done"),
        ("#\n# A fatal error\n#", "```\n#\n# A fatal error\n#\n```"),
        ("Set {{*_max_*}} _very_ high", "Set `*_max_*` very high"),
        (
            "[docs|https://example.org/a] [https://example.org/b]",
            "docs (https://example.org/a) https://example.org/b",
        ),
        ("[~user-1] see [^gc.log] !heap.png|thumbnail!", "@user-1 see gc.log heap.png"),
        ("{color:red}Down{color}\xa0now", "Down now"),
        ("||Host||State||\n|db-1|down|", "| Host | State |\n|---|---|\n|db-1|down|"),
    ],
)
def test_jira_wiki(wiki, expected):
    assert jira_wiki.to_entry_text(wiki) == expected


@pytest.mark.parametrize("markup", [jira_wiki, remarkup, markdown, plain])
@pytest.mark.parametrize(
    "line",
    [
        "rm *.log *.tmp",
        "INFO [main] [a|b] took 2*3*4 ms",
        "in __init__ of blk_1_2",
        "du /data/*/logs/* --max-depth=1",
        "see https://example.org//a//b and ${color}",
        "SELECT * FROM <table> WHERE host = <address> AND <script> ran",
        "at Pool.<init>(Pool.java:7) kubectl logs <pod>",
    ],
)
def test_a_bare_log_line_is_not_taken_for_markup(markup, line):
    assert markup.to_entry_text(line) == line


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("```lang=sh, name=fix\nsync```\nDone.", "```sh\nsync\n```\n\nDone."),
        ("```host=db-1\ndown\n```", "```\nhost=db-1\ndown\n```"),
        ("```one line```", "```\none line\n```"),
        ("```\nnever closed", "```\nnever closed\n```"),
        ("%%%**kept**%%%", "```\n**kept**\n```"),
        ("Log:\n\n  a\n\n  b\n\n  - item", "Log:\n\n```\na\n\nb\n```\n\n  - item"),
        ("== Cause ==\n**Full** //disk//, ##df## `**x**`", "## Cause\nFull disk, `df` `**x**`"),
        ("[[https://example.org | docs]] {F9, size=full}", "docs (https://example.org) F9"),
        (">>! In T1#2, @user-1 wrote:\n>Full?\nNo.", "> In T1#2, @user-1 wrote:\n> Full?\nNo."),
        ("# stop\n# start", "1. stop\n2. start"),
    ],
)
def test_remarkup(text, expected):
    assert remarkup.to_entry_text(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Title\n=====\n**Stop** it\nnow", "# Title\n\nStop it\nnow"),
        ("[docs][1] [near](../a.md)\n\n[1]: https://example.org", "docs (https://example.org) near"),
        ("1. Run\n   ```sh\n   a  b\n   ```\n2. Wait", "1. Run\n```sh\na  b\n```\n2. Wait"),
        ("<details>\n<summary>More</summary>\n\nText\n\n</details>\n<!-- draft -->", "More\n\nText"),
        (
            '{{< hint info >}}Mind{{< /hint >}} [this]({{< ref "a.md" >}}) `{{< x >}}`',
            "Mind this `{{< x >}}`",
        ),
        (
            "## Fix {#sec-fix}\n::: {.callout-note}\nMind\n:::\n```{bash}\n:::\n```",
            "## Fix\n\nMind\n\n```bash\n:::\n```",
        ),
        ("|a|b|\n|-|-|\n|1|2|", "| a | b |\n|---|---|\n| 1 | 2 |"),
    ],
)
def test_markdown(text, expected):
    assert markdown.to_entry_text(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<p>a &amp;\n b<br/>\nc<p><tt>d</tt>", "a & b\nc\n\n`d`"),
        ('<pre class="code-java">  <span>&lt;init&gt;</span>\nx</pre>', "```java\n  <init>\nx\n```"),
        ("<blockquote><ul><li>a<ol><li>b</ol><li>c</ul></blockquote>", "> - a\n>   1. b\n> - c"),
        ("<style>p{}</style><script>a<b</script><a href='javascript:x()'>go</a>", "go"),
        ("<table><tr><td><p>a</p><p>b</p><td>c</table>", "a\n\nb\n\nc"),
        ("<div>" * 500 + "very<p>deep", "very deep"),
        ("<b>" * 500 + "page\x0cbreak&#1;here", "page break here"),
        ("<table><tbody><tr><td>a</td>b</tr><b>c</b></table>", "a\n\nb\n\nc"),
        ("<table><thead><tr><th>a<th>b<tbody><tr><td>1<td>2</table>", "| a | b |\n|---|---|\n| 1 | 2 |"),
        ("<table>stray<tr><td>a<td>b</table>", "stray\n\na\n\nb"),
        ("<html><body>a</body></html>b", "a b"),
        ("<span><pre>  a\n  b</pre></span>", "```\n  a\n  b\n```"),
        # Masking must find the words that a reader sees: no more glued, and no more split.
        ("<pre><div>user=a</div><div>password=b</div></pre>", "```\nuser=a\npassword=b\n```"),
        ("<img alt=key>password=<b>b</b><legend>token=c</legend>d", "key password=b\n\ntoken=c\n\nd"),
        ("pass&shy;<wbr>word=<span>b</span>", "password=b"),
    ],
    ids=lambda text: text[:20],
)
def test_html(text, expected):
    assert html.to_entry_text(text) == expected


def test_html_that_is_nested_without_end_is_refused():
    with pytest.raises(InvalidRecord, match="nested"):
        html.to_entry_text("<div>" * 5000 + "deep")


def test_the_line_that_introduces_a_reply_is_part_of_the_quotation():
    reply = "(In reply to user-1 from comment #1)\n>Full?\n\nNo."
    assert plain.to_entry_text(reply) == "> (In reply to user-1 from comment #1)\n> Full?\n\nNo."


def node(kind, *content, **attrs):
    children = [{"type": "text", "text": child} if isinstance(child, str) else child for child in content]
    return {"type": kind, "content": children, "attrs": attrs}


def test_adf_keeps_the_words_of_known_and_unknown_nodes():
    linked = {"type": "text", "text": "docs", "marks": [node("link", href="https://example.org")]}
    document = node(
        "doc",
        node("heading", "Cause", level=2),
        node("paragraph", node("mention", text="@user-1"), node("hardBreak"), linked),
        node("futureNode", node("blockquote", node("paragraph", "Full?")), {"type": "codeBlock"}),
        node("orderedList", node("listItem", node("paragraph", "stop")), order=3),
        node("table", node("tableRow", node("tableCell", "a"), node("tableCell", "b"))),
    )
    assert adf.to_entry_text(document) == (
        "## Cause\n\n@user-1\ndocs (https://example.org)\n\n> Full?\n\n3. stop\n\n| a | b |\n|---|---|"
    )


def test_adf_that_is_nested_without_end_is_refused():
    document = node("text")
    for _ in range(2000):
        document = node("panel", document)
    with pytest.raises(InvalidRecord, match="nested"):
        adf.to_entry_text(document)


@given(st.sampled_from([*adf.RENDERERS, *sorted(adf.INLINE)]), json_values, json_values)
def test_adf_of_any_shape_gives_text_or_a_refusal(kind, value, content):
    attrs = dict.fromkeys(["level", "order", "text", "timestamp", "language"], value)
    try:
        result = adf.to_entry_text(
            node("doc", {"type": kind, "attrs": attrs, "content": [{"text": content}]})
        )
    except InvalidRecord as error:
        result = str(error)
    assert "\x00" not in result


FRAGMENTS = [
    "{code}",
    "{quote}",
    "{{",
    "}}",
    "```",
    "%%%",
    "*",
    "_",
    "[",
    "]",
    "|",
    "<p>",
    "<li>",
    "</ul>",
    "<a ",
]
soup = st.lists(st.sampled_from([*FRAGMENTS, "\n", "\r", "# ", "> ", "  ", "\x00", "\ud800", "&#0;", "word"]))


@pytest.mark.parametrize("markup", TEXT_MARKUPS)
@given(soup.map("".join))
def test_any_input_gives_text_that_a_database_accepts(markup, text):
    assert not set(markup.to_entry_text(text).encode()) & {0, ord("\r")}


@pytest.mark.parametrize(
    ("markup", "wrap"),
    [
        (jira_wiki, lambda code: f"{{noformat}}{code}{{noformat}}"),
        (remarkup, lambda code: f"```\n{code}\n```"),
        (markdown, lambda code: f"```\n{code}\n```"),
        (html, lambda code: f"<pre>{escape(code)}</pre>"),
    ],
)
@given(st.text("ab *_[]{}|<>&#\\/-\n", max_size=40))
def test_code_is_never_touched(markup, wrap, middle):
    code = f"x{middle}x"
    assert markup.to_entry_text(wrap(code)) == f"```\n{code}\n```"
