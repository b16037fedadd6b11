"""Composes a printable book: numbered puzzles with their rules, and then the answers."""

import html
from collections.abc import Sequence
from typing import NamedTuple

from fastpuzzle.text import svg
from fastpuzzle.text.escaping import xml_text

# A picture is kept short enough to share a page of A4 or US Letter with the title and the rules.
_STYLE = """
@page { margin: 16mm }
body { font-family: Helvetica, Arial, sans-serif; color: #1a1a1a; background: #fff;
  max-width: 178mm; margin: auto; print-color-adjust: exact; -webkit-print-color-adjust: exact }
h1 { font-size: 20pt; margin: 0 0 4mm; text-align: center; overflow-wrap: anywhere }
h2 { font-size: 13pt; margin: 0 0 2mm }
p { font-size: 10.5pt; line-height: 1.35; margin: 0 0 3mm; overflow-wrap: anywhere }
section { break-inside: avoid; padding-bottom: 7mm }
svg { display: block; margin: auto; max-width: 100%; max-height: 205mm; height: auto }
.answers { break-before: page; padding-top: 2mm }
.answers section.picture { display: inline-block; box-sizing: border-box; width: 49%;
  padding-right: 3mm; vertical-align: top }
.answers svg { max-height: 96mm }
"""


class Page(NamedTuple):
    """One puzzle, in each of the forms that it can be written in."""

    name: str
    rules: str
    text: str
    picture: svg.Picture
    answer: svg.Picture | str
    files: dict[str, str]
    """The content of any other forms, by their file endings."""
    grade: str | None = None


def compose(title: str, pages: Sequence[Page]) -> str:
    heading = _escaped(title)
    lines = ["<!doctype html>", '<html lang="en">', '<meta charset="utf-8">']
    lines += [f"<title>{heading}</title>", f"<style>{_STYLE}</style>", "<body>"]
    for number, page in enumerate(pages, 1):
        lines.append("<section>")
        if number == 1:
            lines.append(f"<h1>{heading}</h1>")
        grade = f" ({page.grade})" if page.grade else ""
        lines.append(f"<h2>{page.name} {number}{grade}</h2>")
        starts_a_kind = number == 1 or page.name != pages[number - 2].name
        if starts_a_kind:
            lines.append(f"<p>{_escaped(page.rules)}</p>")
        lines += [svg.document(page.picture), "</section>"]
    lines += ['<div class="answers">', "<h1>Answers</h1>"]
    for number, page in enumerate(pages, 1):
        name = f"<h2>{page.name} {number}</h2>"
        if isinstance(page.answer, str):
            lines += ["<section>", name, f"<p>{_escaped(page.answer)}</p>"]
        else:
            lines += ['<section class="picture">', name, svg.document(page.answer)]
        lines.append("</section>")
    return "\n".join([*lines, "</div>", "</body>", "</html>", ""])


def _escaped(text: str) -> str:
    return html.escape(xml_text(text))
