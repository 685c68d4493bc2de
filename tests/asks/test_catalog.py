"""The catalogue: what it offers can be worked, and every ask prints back as itself."""

import random
import re

import calculator
import pytest
import question_table
from conftest import SAMPLES
from msgspec.structs import replace
from papers import random_paper, random_terms

import stepsolver
from stepsolver.asks import catalog
from stepsolver.asks.parser import parse, plainly
from stepsolver.key.offers import offers_for

GIVEN = [
    (stepsolver.simple, "n=24,r=0.446"),
    (stepsolver.simple, "slope=2.5,intercept=-3"),
    (stepsolver.simple, "n=12,mean_x=10,mean_y=20,sx=2,sy=5,r=0.7,min_x=6,max_x=15"),
    (
        stepsolver.multiple,
        "n=10,intercept=1,coef:Area=0.07,coef:Age=-0.08,se:Age=0.01,r_squared=0.9",
    ),
]


def asks_offered(solution):
    """Each offer's example, and that with each value of each argument that may stand alone."""
    sheet, offers = offers_for(solution.paper)
    asks = [offer.example for offer in offers]
    for offer in offers:
        for argument in (each for each in offer.arguments if each.name not in ("start", "end")):
            asks += [replace(offer.example, **{argument.name: each}) for each in argument.values]
    return sheet, asks


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("draw", [random_paper, random_terms])
def test_whatever_is_offered_prints_back_and_is_worked_truly(draw, seed):
    method, table, settings = draw(seed)
    settings |= {"ask": "variables", "show": (), "by_hand": False}
    sheet, asks = asks_offered(method(table, **settings))
    for ask in asks:
        assert parse(str(ask), sheet) == ask == parse(plainly(ask, sheet), sheet)
    texts = [str(ask) for ask in asks if "descending" not in str(ask)]  # which must come first
    key = method(table, **settings | {"ask": random.Random(seed).sample(texts, 40)})
    calculator.check(str(key))


@pytest.mark.parametrize(("method", "given"), GIVEN)
def test_summary_figures_are_offered_what_they_answer_and_no_more(method, given):
    _, asks = asks_offered(method(given=given, ask="variables"))
    assert len(asks) > 10
    for ask in asks:
        method(given=given, ask=str(ask))
    offered = {type(ask) for ask in asks}
    for forms in catalog.forms_by_topic().values():
        for example in (
            each for form in forms if form not in offered for each in form.examples[:1]
        ):
            with pytest.raises(stepsolver.StepsolverError):
                method(given=given, ask=example)


def test_keywords_match_in_any_letter_case():
    sheet, asks = asks_offered(stepsolver.simple(SAMPLES / "data.csv"))
    for ask in (each for each in asks if not str(each).startswith(("find", "calc"))):
        assert parse(str(ask).upper() + ".", sheet) == ask


def test_a_columns_name_is_never_taken_for_a_question():
    xs, ys = [1, 2, 4, 5, 7, 9, 10, 12], [3, 4, 8, 9, 9, 14, 12, 19]
    asks = ["plot residuals", "predict Interval=3"]
    assert "p-value" not in str(stepsolver.simple({"Interval": xs, "Wait": ys}, ask=asks))
    clubs = SAMPLES / "clubs.csv"
    assert str(stepsolver.dummy(clubs, ask="Anova.")) == str(stepsolver.dummy(clubs, ask="anova"))


def test_the_catalogue_names_each_modules_keywords():
    for module, keywords in (each for topic in catalog.TOPICS.values() for each in topic.items()):
        assert {form.usage.split()[0] for form in catalog.forms_in(module)} == {*keywords.split()}


def test_the_manual_has_the_catalogues_table():
    page = question_table.PAGE.read_text("utf-8")
    assert question_table.GENERATED.search(page)[0] == question_table.table()


def test_the_list_for_a_file_has_its_own_choices(cli):
    listed = cli.prose("questions", "clubs.csv")
    assert "TERM: Math=Good, Math=Acceptable, Club=No or intercept" in listed
    assert "scores" in listed and "spearman" not in listed
    few = cli.key("questions", "--given", "n=24,r=0.446")
    assert re.search(r"(?m)^test rho", few) and not re.search(r"(?m)^(predict|equation)", few)
    assert "compare" in cli.key("questions", "shops.toml")
