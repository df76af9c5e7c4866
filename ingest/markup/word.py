"""Word's .docx, as HTML. Images and linked files are not read."""

import re
from typing import Any, BinaryIO

import mammoth
from mammoth import documents, transforms

from ingest.records import InvalidRecord

STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='Code'] => pre:separator('\\n')
p[style-name^='toc '] => !
r[style-name='Code'] => code
"""
CODE_STYLE = re.compile(r"\bcode|preformatted|console|verbatim|listing", re.IGNORECASE)
MONOSPACE_FONT = re.compile(r"mono(?!type)|courier|consol|menlo|monaco|code", re.IGNORECASE)


def to_html(file: BinaryIO) -> str:
    """Raises `InvalidRecord`."""
    try:
        result = mammoth.convert_to_html(
            file,
            style_map=STYLES,
            include_embedded_style_map=False,
            external_file_access=False,
            convert_image=lambda image: [],
            transform_document=transforms.paragraph(_with_code_styles),
        )
    except Exception as error:  # mammoth has no errors of its own
        raise InvalidRecord(f"the Word file is damaged ({str(error)[:100]})") from error
    return str(result.value)


def _with_code_styles(paragraph: Any) -> Any:
    """Few authors have a style for code. They set its font."""
    runs = transforms.get_descendants_of_type(paragraph, documents.Run)
    if CODE_STYLE.search(paragraph.style_name or "") or (runs and all(map(_is_code, runs))):
        return paragraph.copy(style_id="Code", style_name="Code")
    mark = transforms.run(lambda run: run.copy(style_id="Code", style_name="Code") if _is_code(run) else run)
    return mark(paragraph)


def _is_code(run: Any) -> bool:
    return bool(MONOSPACE_FONT.search(run.font or "") or CODE_STYLE.search(run.style_name or ""))
