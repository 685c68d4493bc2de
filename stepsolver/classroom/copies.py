"""The teacher's copy and the student's, in any format."""

from stepsolver.document.blocks import Document
from stepsolver.document.typeset import typeset
from stepsolver.key.drafting import key_draft
from stepsolver.key.key import Key, Manner
from stepsolver.key.working import work
from stepsolver.render.formats import FORMATS


def document_of(key: Key, format: str, is_worksheet: bool = False) -> Document:
    with key.paper.addressing_its_author():
        with_plots = FORMATS[format].shows_plots
        if is_worksheet:
            from stepsolver.classroom.worksheet import as_worksheet

            is_selected = key.sheet.model is not key.sheet.full and not key.parts
            if is_selected or (key.steps and "none" in key.depths):  # a step's working poses it
                paper = key.paper.at_depth("full") if "none" in key.depths else key.paper
                key = work(paper, Manner(keeps_all=is_selected))
            draft = as_worksheet(key, with_plots)
        else:
            draft = key_draft(key, with_plots)
        return typeset(draft, key.precision, key.paper.options.all_rows)
