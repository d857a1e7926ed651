"""Picture: what every drawing function returns."""

from __future__ import annotations

from html import escape
from pathlib import Path

from .._files.atomic import PathLike, replacing
from ._blocks import Block, Column, Links, style_sheet, tag
from ._console import printable

_FRAME = "font-family:system-ui,sans-serif;font-size:13px;line-height:1.45;padding:4px 0"
_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
</head>
<body style="margin:24px">{body}</body>
</html>
"""
# Suffixes that promise another kind of file. Any other, such as .tmp, is the user's own business.
_OTHER_FORMATS = {
    ".avif", ".bmp", ".gif", ".ico", ".jpeg", ".jpg", ".png", ".svg", ".tif", ".tiff", ".webp",
    ".csv", ".docx", ".eps", ".ipynb", ".json", ".pdf", ".pptx", ".ps", ".tex", ".txt",
}  # fmt: skip


class Picture:
    """A drawing of tensors as they were when it was made. The functions of `viz` return these.

    A notebook shows its HTML, `print` gives its text, and `save` writes a web page.
    """

    def __init__(self, title: str, *blocks: Block) -> None:
        self._title = title
        self._body = Column(blocks, is_roomy=True)

    def __repr__(self) -> str:
        return printable("\n".join(self._body.lines()))

    def _repr_html_(self) -> str:
        links: Links = {}
        body = self._body.html(links)
        # The last two classes keep MathJax from reading a `$` in a label as mathematics.
        return tag("div", style_sheet(links) + body, _FRAME, "tlv tex2jax_ignore mathjax_ignore")

    def save(self, path: PathLike) -> None:
        """Write the picture as a web page that needs no script, no network and no other file."""
        if Path(path).suffix.lower() in _OTHER_FORMATS:
            raise ValueError(
                f"Picture.save() writes a web page, so it cannot write {Path(path).name!r}: end "
                "the name in .html. For an image, open that page and take a screenshot."
            )
        page = _PAGE.format(title=escape(self._title), body=self._repr_html_())
        with replacing(path) as file:
            file.write(page.encode("utf-8", "xmlcharrefreplace"))
