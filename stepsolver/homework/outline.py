"""The layout of a homework: its title, its story, its tables and its lowest-level questions."""

import re
import textwrap
from collections.abc import Iterator
from decimal import Decimal

from msgspec import Struct

from stepsolver.asks.cues import is_request
from stepsolver.homework import exhibits
from stepsolver.homework.labels import Label, labels_at, without_marks
from stepsolver.homework.tables import RULE, tables_in, with_tabs
from stepsolver.problem.paper import part_label
from stepsolver.support.grammar import WIDE

# What is printed around a paper, and has no place in its assignment.
FURNITURE = (
    r"(?i)\b((student )?name|date|period|class|(lab )?partners?|section|block|score|id"
    r"|roll no\.?)\s*[:：]?\s*(_{2,}|\.{4,})[_/ ]*|^(name|date|period|氏名|名前)\s*[:：]\s*$"
    r"|\b(max(imum|\.)?|total) (marks?|points)\W{1,3}\d+|\(marks available: \d+\)"
    r"|^\W*total\b(?: for [\w ]{1,20})?(?:\W|is)*_*/?\d+ ?(marks?|points|pts)?\W*$"
    r"|^\W*(turn over[\w ]*|page \d+( of \d+)?|end of [\w ]{1,20}|questions?)\W*$"
)
# Before a label.
RUN_ON = (
    r"(?<=\S\S[.?;:]) +(?:and )?(?=\(?[a-hA-H]\) *[A-Za-z]{2}|[a-h]\. [A-Z][a-z])"
    r"|(?<=\d ;) (?=a\))|(?<=\d) (?=a\. [A-Z][a-z]+ )"
    r"|(?<=[a-z]{4}) (?=[b-g]\. [A-Z][^\n]{1,500} [c-h]\. [A-Z])"
)
NUMBERED_TWICE = (
    r"\A\s*1\. (?=.*+(?:\n(?!\d\. ).*+)*+\n1\. )"  # the problem, and then its first part
)
BLANK = r"\s*_{4,}$"  # for the answer, at the end of a question
BENEATH = r"(?:\w{1,2} ?= ?)?(?:\(-?[\d.]+\) *){2,}"  # standard errors, on a line of their own
ENDED = r"[.?!。？][\"”’)]?$"
LONGEST_HEADING = 100
MOST_SEARCHED = 10  # paragraphs of a question, for its request
LONGEST_PART = 2000  # characters, of one whose wording is read
MOST_AHEAD = 40  # lines, searched for the next label
MOST_SKIPPED = 2  # labels


class Question(Struct):
    label: str
    text: list[str]  # paragraphs
    marks: Decimal | None
    intro: list[str]
    stems: list[str]  # the words of the questions that it is a sub-part of
    tables_before: int
    follows_a_new_table: bool = False  # so it may be about other data

    @property
    def is_long(self) -> bool:
        return sum(map(len, (*self.stems, *self.intro, *self.text))) > LONGEST_PART


class Outline(Struct):
    title: str
    story: list[str]
    tables: list[str]
    questions: list[Question]
    above: int  # how many of the story's paragraphs come before its table
    captions: list[str]  # for each table, the paragraph above it


class _Node(Struct):
    label: Label | None
    tables_before: int = 0
    indent: int = 0
    text: list[str] = []
    marks: Decimal | None = None
    children: list["_Node"] = []
    after: list[str] = []  # story that follows it
    above: int | None = None  # its paragraphs before a table
    captions: list[str] = []  # of the root: for each table, the paragraph above it


def outline_of(text: str) -> Outline:
    text = re.sub(NUMBERED_TWICE, "", text)
    typed = [_plain(line) for line in re.sub(RUN_ON, "\n", text).splitlines()]
    lines = [line.rstrip() for line in typed]
    spans = {span.start: span for span in tables_in(lines)}
    tables = [
        with_tabs(textwrap.dedent("\n".join(lines[s.start : s.stop])), text) for s in spans.values()
    ]
    inside = {k for span in spans.values() for k in span}
    # None stands for a table.
    flow = [None if k in spans else "" if k in inside else line for k, line in enumerate(lines)]
    for span, table in exhibits.of_words(typed, inside):
        flow[span.start : span.stop] = [table, *[""] * (len(span) - 1)]
    root = _tree_of(flow)
    captions = root.captions
    is_heading = bool(root.text) and _is_heading(root.text[0])
    title = root.text.pop(0) if is_heading else ""
    story, above = [*root.text], None if root.above is None else max(0, root.above - is_heading)
    while len(root.children) == 1 and root.children[0].children:
        root = root.children[0]
        above = above if root.above is None else len(story) + root.above
        story += root.text
    questions = list[Question]()
    left = _gather(root.children, "", [], [], questions)
    if questions:
        questions[-1].text += left
    for question in questions:
        question.follows_a_new_table = question.tables_before > max(1, questions[0].tables_before)
    questions = _with_distinct_labels(questions)
    return Outline(title, story, tables, questions, above or len(story), captions)


def _tree_of(flow: list[str | None]) -> _Node:
    """The questions go by their labels, or else by bullets, by paragraphs or by lines."""
    root = _Reader(flow, takes_bullets=False).root
    if len(root.children) < 2 and not any(each.children for each in root.children):
        with_bullets = _Reader(flow, takes_bullets=True).root
        root = with_bullets if _has_requests(with_bullets) else root
    if not _has_requests(root):
        root = _by_paragraphs(root)
    if len(root.children) == 1 and not root.children[0].children:
        by_lines = _by_paragraphs(_Reader([*_parted(flow)], takes_bullets=False).root)
        root = by_lines if by_lines.children[1:] else root
    return root


def _plain(line: str) -> str:
    """Without Markdown's emphasis, or what cannot be printed."""
    line = "".join(c if c.isprintable() or c == "\t" else " " * c.isspace() for c in line)
    line = re.sub(r"(?<=[\w)])-{5,}(?=\w)", "\t", line)  # dashes that lead to the next cell
    line = re.sub(r"(?<=[a-z]\))(?=\d+ \d+ \d)", " ", line)  # between a row's name and its figures
    line = re.sub("^# of ", "Number of ", line)  # which is no heading, and no comment
    line = re.sub(r"^\s*(#{1,6}|>) |(?<!\*)\*\*(?!\*)|\*{3}(?=\w)|(?<=[^\s*])\*{3}|`+", "", line)
    return re.sub(r"(?<![\w*])([*_])(?=[^\s*_])([^*_]{1,200})(?<=\S)\1(?![\w*])", r"\2", line)


def _is_heading(line: str) -> bool:
    return len(line) <= LONGEST_HEADING and not re.search(r"[.,:。：]$|=.*\d|\t.*\t|\n", line)


def _is_displayed(above: str, below: str) -> bool:
    """Whether a table, or an equation's figures in brackets, part these lines."""
    return any(re.fullmatch(BENEATH, line) or "\n" in line for line in (above, below))


def _has_requests(root: _Node) -> bool:
    return bool(root.children[1:]) or any(
        each.children or any(map(is_request, each.text)) for each in root.children
    )


class _Reader:
    """Puts each line under the question that it belongs to."""

    def __init__(self, flow: list[str | None], takes_bullets: bool) -> None:
        self.root, self.places = _Node(None), dict[str, int]()  # the last of each style
        self.open, self.tables, self.takes_bullets = [self.root], 0, takes_bullets
        self.indent = 0  # of the line in hand
        self.last, self.is_closed = "", False  # by its marks, so that what follows is story
        lines = [re.sub(FURNITURE, "", (line or "").strip()).strip() for line in flow]
        for number, (typed, line) in enumerate(zip(flow, lines, strict=True)):
            self.tables += typed is None
            if typed is None:
                self._note_a_table(self.open[-1])
            if re.fullmatch(rf"\W*|{RULE}", line):
                self.last = ""
            else:
                self.indent = len(re.split(r"\S", (typed or "").expandtabs(4))[0])
                self._add(line, lines[number + 1 : number + MOST_AHEAD])

    def _note_a_table(self, node: _Node) -> None:
        node.above = len(node.text) if node.above is None else node.above
        self.root.captions += (node.after or node.text)[-1:] or [""]

    def _add(self, line: str, following: list[str]) -> None:
        is_new, line = False, self._without_repeats(line)
        while found := self._label(line, following, is_inner=is_new):
            depth, label, line = found
            node, self.places[label.style] = _Node(label, self.tables, self.indent), label.place
            del self.open[depth:]
            self.open[-1].children.append(node)
            self.open.append(node)
            self.last, self.is_closed, is_new = "", False, True
        node = self.open[-1]
        line = re.sub(BLANK, "", line) if node.label else line
        words, marks, is_last = without_marks(line) if node.label else (line, None, False)
        if words:
            self._continue(node, words)
        if marks is not None and (words or not self.is_closed):  # or else they are a total
            node.marks = (node.marks or 0) + marks
            self.is_closed = is_last and bool(node.text)
        self.last = "" if self.is_closed and marks is not None else words

    def _without_repeats(self, line: str) -> str:
        """Some boards head every sub-part with its whole label, as in 3 (b) (ii)."""
        for node in self.open[1:]:
            for label, rest in labels_at(line):
                if node.label and label.name == node.label.name and any(labels_at(rest)):
                    line = rest
        return line

    def _continue(self, node: _Node, words: str) -> None:
        is_heading = node is self.root and len(node.text) < 4 and self._is_a_line_alone(words)
        is_story = bool(node.label and node.text) and not is_request(words)
        has_asked = is_story and any(map(is_request, node.text[:MOST_SEARCHED]))
        if self.last and not is_heading and not _is_displayed(self.last, words):
            paragraphs = node.after or node.text
            joint = "" if re.search(f"{WIDE}$", self.last) else " "
            paragraphs[-1] += joint + words
        elif node.after or (is_story and (has_asked or self.is_closed)):
            node.after.append(words)
        else:
            node.text.append(words)

    def _is_a_line_alone(self, below: str) -> bool:
        """Whether the last line was a heading, and not a sentence that the page has wrapped."""
        is_wrapped = len(self.last) > 60 or re.search(
            r"(\b(of|the|a|and|in|at|by)|[にをはがのとで、])$", self.last
        )
        is_first = self.root.text[-1:] == [self.last]
        return is_first and _is_heading(self.last) and not (is_wrapped or below[0].islower())

    def _label(
        self, line: str, following: list[str], is_inner: bool
    ) -> tuple[int, Label, str] | None:
        """A label counts only in its turn, since a wrapped line may start with "(a)" too."""
        if re.search(r"(?i)\b(parts?|questions?|in|from)$", self.last):
            return None
        readings = [*labels_at(line)]
        if any(re.match(r"[(\[]?ii\b", each) for each in following[:11]):
            readings = [each for each in readings if each[0].style[3:8] == "roman"] or readings
        styles = [node.label.style if node.label else "" for node in self.open]
        readings = [*self._as_inner(readings), *readings, *_in_lower_case(readings, styles)]
        is_apart = not self.last or re.search(ENDED, self.last)
        for label, rest in readings:
            if label.style in styles and not is_inner:
                depth = styles.index(label.style)
                before = self.open[depth].label
                assert before is not None
                step = label.place - before.place if label.name else 1
                is_marks = not rest and without_marks(line)[1] is not None and self.last
                if not is_marks and (step == 1 or (is_apart and rest and 0 < step <= MOST_SKIPPED)):
                    return depth, label, rest
        for label, rest in readings:
            is_cut = is_apart and rest and "letter" in label.style and _goes_on(label, following)
            if label.style not in styles and (
                is_cut or self._may_open(label, rest, bool(is_apart))
            ):
                return self._depth_of(label), label, rest
        return None

    def _as_inner(self, readings: list[tuple[Label, str]]) -> Iterator[tuple[Label, str]]:
        """A list that is set in may be numbered as the one around it is."""
        around = {n.label.style for n in self.open if n.label and n.indent + 1 < self.indent}
        for label, rest in readings:
            if label.style in around and label.name:
                yield label._replace(style=f"{label.style} inner"), rest

    def _depth_of(self, label: Label) -> int:
        """3.1 goes beside 2.4, and 2.4.1 beneath it."""
        names = [node.label.name if node.label else "" for node in self.open]
        beside = (k for k, name in enumerate(names) if 0 < label.name.count(".") == name.count("."))
        return next(beside, len(names))

    def _may_open(self, label: Label, rest: str, is_apart: bool) -> bool:
        if not label.name:
            return self.takes_bullets and all(n.label.name for n in self.open if n.label)
        is_top = len(self.open) == 1
        if label.style.startswith("ba") and label.name.isdigit():
            return is_top and (not self.root.text[2:]) and is_apart
        if not rest and label.style.startswith("br") and label.name.isdigit():
            return False  # marks, on a line of their own
        goes_on = label.place == self.places.get(label.style, 0) + 1  # under a new heading
        return label.place == 1 or goes_on or (is_top and label.name.isdigit() and is_apart)


def _in_lower_case(
    readings: list[tuple[Label, str]], styles: list[str]
) -> Iterator[tuple[Label, str]]:
    """A word processor may have put a capital for one letter of a list."""
    for label, rest in readings:
        if (style := label.style.replace("upper", "lower")) in styles:
            yield Label(style, label.place, label.name.lower()), rest


def _goes_on(label: Label, following: list[str]) -> bool:
    """A homework may set only the later parts of a book's exercise."""
    later = (each for line in following for each, _ in labels_at(line) if each.style == label.style)
    return next((each.place == label.place + 1 for each in later), False)


def _parted(flow: list[str | None]) -> Iterator[str | None]:
    """With a blank line before each request that starts a line of its own."""
    for before, line in zip(["", *flow], flow, strict=False):
        if before and line and re.search(ENDED, before) and is_request(line):
            yield ""
        yield line


def _by_paragraphs(root: _Node) -> _Node:
    """With no labels, each paragraph that asks something is a question."""
    top = _Node(None, captions=root.captions)
    paragraphs = [*root.text, *(p for each in root.children for p in (*each.text, *each.after))]
    for paragraph in paragraphs:
        last = re.split(r"(?<=[.?!]) (?=[A-Z])", without_marks(paragraph)[0])
        if is_request(last[-1]) and (top.text or len(paragraphs) == 1):
            words, marks, _ = without_marks(paragraph)
            top.children.append(_Node(Label("", 0, ""), 1, text=[words], marks=marks))
        else:
            (top.children[-1].after if top.children else top.text).append(paragraph)
    return top


def _gather(
    nodes: list[_Node], stem: str, stems: list[str], intro: list[str], found: list[Question]
) -> list[str]:
    """Returns the story that no question has followed yet."""
    for node in nodes:
        assert node.label is not None
        name = node.label.name
        label = f"{stem}({name})" if stem and name and "." not in name else name
        if node.children:
            _share_marks(node.children)
            own = [*node.text, *node.after]
            intro = _gather(node.children, label, [*stems, *own], [*intro, *own], found)
        elif not name and node is not nodes[-1] and _only_tells(node):
            intro = [*intro, *node.text, *node.after]
        elif node.text:
            found.append(Question(label, node.text, node.marks, intro, stems, node.tables_before))
            intro = node.after
    return intro


def _only_tells(bullet: _Node) -> bool:
    text = " ".join(bullet.text)
    is_a_sentence = bool(re.fullmatch(r"[A-Z].*\d.*\.", text))
    return is_a_sentence and bullet.marks is None and not any(map(is_request, text.split(". ")))


def _share_marks(siblings: list[_Node]) -> None:
    """Marks that stand only after the last sub-part are for them all."""
    *others, last = siblings
    are_unmarked = all(each.marks is None and not each.children for each in others)
    if last.marks and are_unmarked and (share := last.marks // len(siblings)):
        last.marks -= share * len(others)
        for each in others:
            each.marks = share


def _with_distinct_labels(questions: list[Question]) -> list[Question]:
    labels = {question.label for question in questions}
    if len(labels - {""}) < len(questions) or any(len(label) > 20 for label in labels):
        for place, question in enumerate(questions):
            question.label = part_label(place)
    return questions
