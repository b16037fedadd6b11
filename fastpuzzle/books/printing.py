"""Composes a printable book: numbered puzzles with their rules, and then the answers."""

import html
from collections import Counter
from collections.abc import Sequence

from fastpuzzle.books.pages import Page
from fastpuzzle.text import svg
from fastpuzzle.text.escaping import xml_text

MAX_PUZZLES = 1_000
MAX_TITLE = 100

# A picture is kept short enough to share a page of A4 or US Letter with the title and the rules.
# Each pair of answers is one line. To keep two lines together, a browser would move them all to the
# next page, away from their heading.
_STYLE = """
@page { margin: 16mm;
  @bottom-center { content: counter(page); font: 10pt Helvetica, Arial, sans-serif } }
body { font-family: Helvetica, Arial, sans-serif; color: #1a1a1a; background: #fff;
  max-width: 178mm; margin: auto; print-color-adjust: exact; -webkit-print-color-adjust: exact }
h1 { font-size: 20pt; margin: 0 0 4mm; text-align: center; overflow-wrap: anywhere }
h2 { font-size: 13pt; margin: 0 0 2mm }
p { font-size: 10.5pt; line-height: 1.35; margin: 0 0 3mm; overflow-wrap: anywhere }
section { break-inside: avoid; padding-bottom: 7mm }
svg { display: block; margin: auto; max-width: 100%; max-height: 205mm; height: auto }
.answers { break-before: page; padding-top: 2mm; orphans: 1; widows: 1 }
.answers section.picture { display: inline-block; box-sizing: border-box; width: 49%;
  padding-right: 3mm; vertical-align: top }
.answers svg { max-height: 96mm }
"""


def compose(title: str, pages: Sequence[Page]) -> str:
    heading = _escaped(title)
    lines = ["<!doctype html>", '<html lang="en">', '<meta charset="utf-8">']
    lines += [f"<title>{heading}</title>", f"<style>{_STYLE}</style>", "<body>"]
    numbered = list(zip(_numbers(pages), pages, strict=True))
    for position, (number, page) in enumerate(numbered):
        lines.append("<section>")
        if position == 0:
            lines.append(f"<h1>{heading}</h1>")
        grade = f" ({page.grade})" if page.grade else ""
        lines.append(f"<h2>{page.kind} {number}{grade}</h2>")
        if number == 1:
            lines.append(f"<p>{_escaped(page.rules)}</p>")
        lines += [svg.document(page.picture), "</section>"]
    lines += ['<div class="answers">', "<h1>Answers</h1>"]
    for number, page in numbered:
        name = f"<h2>{page.kind} {number}</h2>"
        if isinstance(page.answer, str):
            lines += ["<section>", name, f"<p>{_escaped(page.answer)}</p>"]
        else:
            lines += ['<section class="picture">', name, svg.document(page.answer)]
        if page.theme_words:
            lines.append(f"<p>Theme words, tinted: {_escaped(', '.join(page.theme_words))}</p>")
        lines.append("</section>")
    return "\n".join([*lines, "</div>", "</body>", "</html>", ""])


def _numbers(pages: Sequence[Page]) -> list[int]:
    """Each kind counts from 1."""
    counts = Counter[str]()
    numbers = []
    for page in pages:
        counts[page.kind] += 1
        numbers.append(counts[page.kind])
    return numbers


def _escaped(text: str) -> str:
    return html.escape(xml_text(text))
