"""Plain text, as in Bugzilla comments and mail."""

import re

from incidents.plain_text import has_quoted_lines
from ingest.markup.pieces import outside, tidy, trim

# Says whose words the next lines are, so it belongs to the quotation.
ATTRIBUTION = re.compile(r"^(?:\(In reply to .{1,200}\)|On .{1,200} wrote:) *(?=\n+>)", re.MULTILINE)
TIGHT_QUOTE = re.compile(r"^>(?=[^\s>])", re.MULTILINE)
FENCED = re.compile(r"^(```.*?(?:\n```|\Z))", re.MULTILINE | re.DOTALL)


def to_entry_text(text: str) -> str:
    text = trim(tidy(text))
    return outside(FENCED, text, _mark_replies) if has_quoted_lines(text) else text


def _mark_replies(prose: str) -> str:
    return TIGHT_QUOTE.sub("> ", ATTRIBUTION.sub(r"> \g<0>", prose))
