"""Markdown and mathematics as people write them, and decks that were made for other tools."""

import re
from html import unescape

import pytest

from bvlab.lecture.folder import Folder
from bvlab.lecture.model import LectureError
from bvlab.lecture.reading import read

PNG = b"\x89PNG\r\n\x1a\n"


def step(text, front=""):
    lecture = read(f"{front}## A\n\n{text}\n")
    assert lecture.remarks == ()
    return lecture.steps[0].text


def visible(html):
    return "".join(unescape(re.sub("<[^>]*>", "", html)).split()).replace("\u2061", "")


@pytest.mark.parametrize(
    ("text", "formulas", "rows", "reads"),
    [
        ("$$\n\\begin{aligned}\nu &= v \\\\\n&= w\n\\end{aligned}\n$$", 1, 2, "u=v=w"),
        ("\\begin{align*}\nu &= v \\\\\n&= w\n\\end{align*}", 1, 2, "u=v=w"),
        ("\\[\nu+v\n\\]  ", 1, 0, "u+v"),
        ("Hence:\n$$\nu\n+ v\n$$\nand so on", 1, 0, "Hence:u+vandsoon"),
        ("$$\nu=v\n$$,\n\nthen\n\n$$\nw\n$$", 2, 0, "u=v,thenw"),
        ("- Item\n\n    $$u = v$$", 1, 0, "Itemu=v"),
        ("$\\arg\\max_w g(w)$", 1, 0, "argmaxwg(w)"),
        ("$\\lVert w \\rVert_2^2$", 1, 0, "‖w‖22"),
        ("3\\(\\times\\) as far, or 2$\\sigma$", 2, 0, "3×asfar,or2σ"),
        ("| a | b |\n|-|-|\n| 1 | $|u|$ |", 1, 0, "ab1|u|"),
        ("| a | b |\n|-|-|\n| 1 | $\\|u\\|$ |", 1, 0, "ab1‖u‖"),
        ("$\\newcommand{\\R}{\\mathbb{R}}$ in $\\R$", 1, 0, "inℝ"),
        ("\\DeclareMathOperator{\\Var}{Var}\n\n$\\Var h$", 1, 0, "Varh"),
        ("```{=tex}\n\\begin{gather*}u\\\\v\\end{gather*}\n```", 1, 2, "uv"),
        ("See \\[2\\] for more", 0, 0, "See[2]formore"),
        ("Cost ($) and gain ($), from $5 to $10", 0, 0, "Cost($)andgain($),from$5to$10"),
        ('```python\nf(r"\\(a\\)", "$b$")\n```', 0, 0, 'f(r"\\(a\\)","$b$")'),
        ("Shown <!-- not this -->\n\n<!--\n## Nor this\n-->", 0, 0, "Shown"),
        ("- Review: of last time\n- Title: today", 0, 0, "Review:oflasttimeTitle:today"),
        ("### Best practice\n\nText[^a]\n\n[^a]: Note", 0, 0, "BestpracticeTextaaNote"),
    ],
)
def test_text_and_mathematics_come_through(text, formulas, rows, reads):
    html = step(text)
    assert (html.count("<math"), html.count("<mtr"), visible(html)) == (formulas, rows, reads)


def test_bold_ends_at_a_bracket_in_chinese():
    assert "<strong>方差（variance）</strong>" in step("**方差（variance）**很大")


def test_headlines_have_mathematics_and_front_matter_has_macros():
    lecture = read("---\ntitle: Risk\nmacros:\n  E: \\mathbb{E}\n---\n## On $\\E$\n")
    assert (lecture.title, visible(lecture.steps[0].heading)) == ("Risk", "On𝔼")


def test_no_step_vanishes_without_a_word():
    lecture = read("## A\n\n$$\nopen\n\n## B\n\n$$\nb\n$$\n")
    assert [each.headline for each in lecture.steps] == ["A", "B"]
    assert lecture.remarks[0].startswith("Line 3: A $$ is not closed")
    with pytest.raises(LectureError, match="Line 3: A heading needs an ordinary space"):
        read("## A\n\n##\u00a0B\n")


DECK = """---
marp: true
title: A deck
---

![bg](https://elsewhere.example/a.png)

# First

<div @click="next" class="grid">

Kept $\\alpah$

</div>

<style>
h1 { color: red }
</style>

---
layout: two-cols
---

## Second {.smaller}

::: notes
For the speaker
:::

```mermaid
a --> b
```

<script>alert(1)</script>

<img src="https://elsewhere.example/b.png" onerror="alert(1)">
"""


def test_a_deck_plays_and_each_kind_of_loss_is_named_once_with_its_lines():
    lecture = read(DECK)
    first, second = lecture.steps
    assert (lecture.title, first.headline, second.headline) == ("A deck", "First", "Second")
    assert visible(first.text).endswith("Kept\\alpah")
    assert visible(second.notes) == "Forthespeaker"
    assert not re.search("<img|<script|<style|onerror|click|alert", first.text + second.text)
    assert [" ".join(each.split()[:6]) for each in lecture.remarks] == [
        "Lines 6, 36: An image from",
        "Line 10: HTML for layout is",
        "Line 12: Mathematics is shown as",
        "Lines 16, 34: Styles and scripts",
        "Lines 21, 24: A slide's own",
        "Line 30: A diagram is shown",
    ]


@pytest.mark.parametrize(
    "address", ["../secret.png", "link.png", "notes.txt", "%2e%2e/secret.png", "{top}/secret.png"]
)
def test_only_images_inside_the_folder_are_taken(tmp_path, address):
    (folder := tmp_path / "talk").mkdir()
    for file in (tmp_path / "secret.png", folder / "notes.txt"):
        file.write_bytes(PNG + b"secret")
    (folder / "link.png").symlink_to(tmp_path / "secret.png")
    (folder / "my plot.PNG").write_bytes(PNG)
    text = f"## A\n\n![a](my%20plot.PNG)\n\n![b]({address.format(top=tmp_path)})"
    lecture = read(text, folder=Folder(folder))
    assert list(lecture.images.values()) == [PNG]
    assert lecture.steps[0].text.count("<img") == 1
    assert re.match("Line 5: The image .* is left out", lecture.remarks[0])


@pytest.mark.parametrize("latex", ["{" * 90_000 + "}" * 90_000, "\\hat" * 40_000 + " a"], ids=len)
def test_a_formula_that_would_exhaust_the_stack_is_only_remarked_on(latex):
    assert "A formula may have" in read(f"## A\n\n${latex}$").remarks[0]
