"""Templates for the error lines that no family knows."""

import re
from collections.abc import Callable, Iterator

from incidents.analysis.lines import LogLine
from incidents.analysis.lines.cues import Cues
from incidents.analysis.lines.wording import speaks_of_failure
from incidents.analysis.signatures.model import Sighting, Signature
from incidents.analysis.signatures.templates import clauses, length, template

KIND = "message"
MIN_WORDS = 3
MAX_CLAUSES = 12

_PERSON = (
    r"\b(?:I|[Ww]e|[Oo]ur|[Mm]y|me|us|[Ll]et's|[Tt]hanks?|think|seems?|looks?|maybe|probably|would|should"
    r"|[Pp]atch|[Ff]ix(?:es|ed)?|following|below|above|[Hh]ere|[Tt]his is|[Ii]t's|also|so|e\.g|i\.e)\b"
    r"|\?$|^(?:[-#|+*]|\d+[.)]) |^(?:The|This|That|These|It|If|When|In|As|But|And|Also|There|After|For|A|An) "
)
_SOURCE_CODE = (
    r"[;{]$|^(?:[}+@]|//|/?\*|throw |catch |if ?\(|return |public |private |import |assert|LOG\.|\$ )"
)
_PROGRAM = (
    r"^(?:[a-z][\w./()-]*|Error|Warning|Fatal|[A-Z][\w-]*[A-Z\d]\w*)(?: [\w./()-]*[\d)])?: \S|\w=\S"
    r"|^(?i:failed to|unable to|cannot|can't|could not|couldn't|error|invalid|unexpected|no such) [^,]*$"
    r'|^Warning +[A-Z]|^"\w+" ?: "|\S: [^:]+: \S|\w: [\w ]*(?i:failed|unable|cannot|could not|error)'
    r"""|["'][^"' ]*[\d/@][^"' ]*["']"""
)
_VOICES = Cues(_PERSON, _SOURCE_CODE, _PROGRAM)
_IS_PERSON, _IS_CODE, _IS_PROGRAM = range(3)
_SENTENCE_END = re.compile(r"(?<=[a-z)])\. (?=[A-Z])")
_QUOTATION = re.compile(r'(?<!\w)(?:`([^`]{12,400}+)`|["“]([^"“”]{12,400}+)["”])')


def read(line: LogLine, *, in_code_block: bool, is_known: Callable[[str], object]) -> Iterator[Sighting]:
    for message in _messages(line, in_code_block):
        parts = [clause for clause in list(clauses(message))[:MAX_CLAUSES] if not is_known(clause)]
        templates = [masked for masked in map(template, parts) if length(masked) >= MIN_WORDS]
        if not templates and not is_known(message) and length(whole := template(message)) >= MIN_WORDS:
            templates = [whole]
        for masked in templates:
            yield Sighting(Signature(KIND, masked), line.start, line.end)


def _messages(line: LogLine, in_code_block: bool) -> list[str]:
    """The line if a program wrote it; if a person did, the errors that they quote."""
    if line.is_logged:
        return [line.text]
    voices = _VOICES.found_in(line.text)
    if _IS_CODE in voices:
        return []
    if voices == [_IS_PROGRAM] or (in_code_block and voices != [_IS_PERSON]):
        return [sentence for sentence in _SENTENCE_END.split(line.text) if speaks_of_failure(sentence)]
    quotations = (ticked or quoted for ticked, quoted in _QUOTATION.findall(line.text))
    return [quotation for quotation in quotations if speaks_of_failure(quotation)]
