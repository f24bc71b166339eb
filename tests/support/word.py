"""Word documents, with citations as reference managers write them."""

import json
from zipfile import ZIP_DEFLATED, ZipFile

NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def paragraph(text, style="Normal", inside=""):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r>{inside}</w:p>'


def citation(title, *uris):
    return json.dumps({"citationItems": [{"uris": uris, "itemData": {"title": title}}]})


def field(instruction):
    """Word splits an instruction over runs wherever it likes."""
    runs = "".join(
        f"<w:r><w:instrText>{part}</w:instrText></w:r>" for part in (instruction[:17], instruction[17:])
    )
    return f'<w:r><w:fldChar w:fldCharType="begin"/></w:r>{runs}<w:r><w:fldChar w:fldCharType="end"/></w:r>'


def write_docx(path, document, prologue="", **parts):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, body in {"document": document, **parts}.items():
            archive.writestr(f"word/{name}.xml", f"{prologue}<w:{name} {NAMESPACE}>{body}</w:{name}>")
    return path
