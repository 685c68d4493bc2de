"""The teacher's copy, the student's and the marker's, in any format."""

from typing import Literal

from stepsolver.document.blocks import Document
from stepsolver.document.typeset import typeset
from stepsolver.errors import OptionError
from stepsolver.key.drafting import key_draft
from stepsolver.key.key import Key, Manner
from stepsolver.key.working import work
from stepsolver.render.formats import FORMATS
from stepsolver.support.option_names import option

Copy = Literal["key", "worksheet", "scheme"]


def copy_for(is_worksheet: bool, is_scheme: bool) -> Copy:
    if is_worksheet and is_scheme:
        raise OptionError(f"Choose one of {option('worksheet')} and {option('scheme')}.")
    return "worksheet" if is_worksheet else "scheme" if is_scheme else "key"


def document_of(key: Key, format: str, copy: Copy = "key") -> Document:
    with key.paper.addressing_its_author():
        with_plots = FORMATS[format].shows_plots
        if copy == "scheme":
            from stepsolver.classroom.scheme import scheme_draft

            draft = scheme_draft(key)
        elif copy == "worksheet":
            from stepsolver.classroom.worksheet import as_worksheet

            is_selected = key.sheet.model is not key.sheet.full and not key.parts
            if is_selected or (key.steps and "none" in key.depths):  # a step's working poses it
                paper = key.paper.at_depth("full") if "none" in key.depths else key.paper
                key = work(paper, Manner(keeps_all=is_selected))
            draft = as_worksheet(key, with_plots)
        else:
            draft = key_draft(key, with_plots)
        return typeset(draft, key.precision, key.paper.options.all_rows)
