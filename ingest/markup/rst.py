"""reStructuredText, with the directives and roles that Sphinx adds. No other file is read."""

import re
from typing import Any

from docutils import nodes
from docutils.core import publish_doctree, publish_from_doctree
from docutils.parsers.rst import Parser, states
from docutils.parsers.rst.languages import en
from docutils.writers.html5_polyglot import Writer

from ingest.markup import html
from ingest.markup.pieces import MAX_PARSED, tidy, trim
from ingest.records import InvalidRecord

SETTINGS = {
    "_disable_config": True,
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "embed_stylesheet": False,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "initial_header_level": 1,
    "syntax_highlight": "none",
    "line_length_limit": MAX_PARSED,
    "report_level": 5,
    "halt_level": 5,
    "traceback": True,
    "output_encoding": "unicode",
}
DIRECTIVE = re.compile(r"^( *)\.\. ([\w:-]+):: *(.*)\n((?: +:[\w-]+:(?: .*)?\n)*)", re.MULTILINE)
CODE = {"code", "code-block", "sourcecode", "prompt", "console"}
WITHOUT_TEXT = {"include", "literalinclude", "toctree", "contents", "index", "highlight", "sectnum", "meta"}
# These would change how docutils reads every later document.
WITHOUT_TEXT |= {"role", "default-role"}
ROLE = re.compile(r"(?<![\w`:]):[\w:-]{1,40}:`~?([^`<]{1,300}?)(?:\s<[^`<>]{1,300}>)?`")
SUBSTITUTION = re.compile(r"^( *\.\.) \|([^|\n]+)\|(?:\s+replace:: (.{1,200})$)?", re.MULTILINE)
LONGEST_PARAGRAPH = 3000


def to_entry_text(text: str) -> str:
    """Raises `InvalidRecord` if the blocks are nested hundreds deep."""
    text = tidy(text)
    if len(text) > MAX_PARSED:
        return trim(text)
    try:
        plain = ROLE.sub(r"``\1``", DIRECTIVE.sub(_known_directive, f"{_substituted(text)}\n"))
        tree = publish_doctree(plain, parser=_parser(), settings_overrides=SETTINGS)
        for message in list(tree.findall(nodes.system_message)):
            # What docutils cannot read, it quotes in a complaint. The quotation stays.
            message.parent.replace(
                message, [part for part in message if isinstance(part, nodes.literal_block)]
            )
        for image in list(tree.findall(nodes.image)):  # the writer would open its file to embed it
            image.parent.remove(image)
        for literal in tree.findall(nodes.literal):
            literal["classes"].append("code")  # or the writer makes it a mere <span>
        writer = Writer()
        publish_from_doctree(tree, writer=writer, settings_overrides=SETTINGS)
    except RecursionError as error:
        raise InvalidRecord("the document is nested too deeply") from error
    return html.to_entry_text(writer.parts["body"])


def _parser() -> Parser:
    """Inline markup costs the square of a paragraph's length, so a pasted log is left as it is."""
    inliner: Any = states.Inliner()  # which does not work when subclassed
    parse = inliner.parse

    def parse_if_short(text: str, *place: object) -> object:
        return parse(text, *place) if len(text) <= LONGEST_PARAGRAPH else ([nodes.Text(text)], [])

    inliner.parse = parse_if_short
    return Parser(inliner=inliner)


def _substituted(text: str) -> str:
    """In one pass: docutils would expand them within each other, as in an entity bomb."""
    values = {name: value for _, name, value in SUBSTITUTION.findall(text) if value}
    return re.sub(
        r"\|([^|\n]+)\|", lambda used: values.get(used[1], used[0]), SUBSTITUTION.sub(r"\1 comment", text)
    )


def _known_directive(directive: re.Match[str]) -> str:
    indent, name, argument, _ = directive.groups()
    if name in CODE:
        return f"{indent}.. code:: {argument.partition(' ')[0]}\n\n"
    if name in WITHOUT_TEXT:
        return f"{indent}.. {name}\n"  # a comment
    if name in en.directives:
        return directive[0]
    return f"\n{indent}{argument}\n\n{indent}.. container::\n\n"
