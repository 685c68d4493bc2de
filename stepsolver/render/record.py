"""A worked paper as plain data, for `format` json`."""

from decimal import Decimal
from typing import Any

from stepsolver.document.chains import substituted, symbolic
from stepsolver.document.digits import Digits
from stepsolver.document.flat import flat, flat_text
from stepsolver.document.maths import Row, lay_out, numeral
from stepsolver.document.typeset import phrase_text
from stepsolver.engine.ledger import Column, Quantity
from stepsolver.engine.numbers import Number
from stepsolver.engine.steps import Step
from stepsolver.key.drafting import wording_of
from stepsolver.key.key import Key, WorkedPart
from stepsolver.model.prediction import Prediction, predictions_of
from stepsolver.model.terms import INTERCEPT

SCHEMA = 1
MODEL_KEYS = (
    *("n", "r_squared", "adj_r_squared", "ss_regression", "ss_residual", "df_residual"),
    *("residual_sd", "f"),
)
LINE_KEYS = ("mean_x", "mean_y", "sxx", "syy", "sxy", "r", "sx", "sy", "r_critical")
COUNTS = ("n", "df_residual")

Record = dict[str, Any]


def report(key: Key, ascii_only: bool = False) -> Record:
    ledger, model, dataset = key.ledger, key.sheet.model, key.sheet.dataset
    digits = Digits(ledger.quantities.values(), key.precision)
    result: Record = {
        "schema": SCHEMA,
        "method": key.paper.options.method,
        "model": _model(key),
        "terms": _terms(key),
    }
    own = (question for part in key.parts if part.sheet is key.sheet for question in part.questions)
    for worked in (*key.before, *own, *key.steps):
        result |= _numbers(worked.record())
    if "rows" in result and dataset:
        rows = zip(dataset.row_numbers, *result["rows"].values(), strict=True)
        result["rows"] = [dict(zip(("row", *result["rows"]), row, strict=True)) for row in rows]
    result["predictions"] = list(map(_prediction, predictions_of(model)))
    if key.parts:
        result["parts"] = [_part(part, digits, ascii_only) for part in key.parts]
    result["steps"] = [_step(each, digits, ascii_only) for each in ledger.quantities.values()]
    columns = {name: column for name, column in ledger.columns.items() if column.ledger.rows}
    result["columns"] = _numbers(columns) if dataset else {}
    return result | {"notices": key.notices}


def _numbers(tree: Any) -> Any:
    """Plain data, with the value of each quantity and each column in its place."""
    match tree:
        case Quantity():
            return number(tree)
        case Column():
            return column_values(tree)
        case dict():
            return {name: _numbers(each) for name, each in tree.items()}
        case list():
            return list(map(_numbers, tree))
    return tree


def _part(worked: WorkedPart, digits: Digits, ascii_only: bool) -> Record:
    part = worked.part
    answers = {name: _numbers(each.value) for name, each in worked.answers.items()}
    wording = (flat_text(phrase_text(each, digits), ascii_only) for each in wording_of(worked))
    return {
        "label": part.label,
        "ask": list(part.asks) if part.asks[1:] else next(iter(part.asks), None),
        "text": "\n\n".join(wording),
        "marks": part.marks,
        "answers": answers,
    }


def as_json(record: Record, ascii_only: bool) -> bytes:
    import json

    return (json.dumps(record, ensure_ascii=ascii_only, allow_nan=False) + "\n").encode()


def number(quantity: Quantity) -> float | None:
    return None if quantity.value is None else _json_number(quantity.value)


def _json_number(value: Number) -> float:
    try:
        return float(value)
    except OverflowError:  # JSON numbers have no upper limit, but floats do
        return round(value.as_fraction())


def column_values(column: Column) -> list[float | None]:
    rows = column.ledger.rows
    if not column.defined:
        return [None] * rows
    integers, unit = column.value.in_units(rows)
    top, bottom = unit.as_fraction().as_integer_ratio()
    values: list[float | None]
    try:
        values = [integer * top / bottom for integer in integers]
    except OverflowError:
        values = [_json_number(unit * Number.of(integer)) for integer in integers]
    for row, worked in column.worked.items():
        values[row] = number(worked)
    return values


def _model(key: Key) -> Record:
    """As far as the problem's own equation was worked."""
    quantities = key.ledger.quantities
    names = {name: name for name in MODEL_KEYS + (LINE_KEYS if key.sheet.is_line else ())}
    names |= (
        {"ss_total": "syy" if key.sheet.model.has_intercept else "sum_yy"}
        if "ss_residual" in quantities
        else {}
    )
    found = {name: step for name, step in (names | {"p": "p_value"}).items() if step in quantities}
    model: Record = {name: number(quantities[step]) for name, step in found.items()}
    if dataset := key.sheet.dataset:
        model = {"n": len(dataset.row_numbers)} | model
    return model | {name: int(model[name]) for name in COUNTS if name in model}


def _terms(key: Key) -> list[Record]:
    quantities, terms = key.ledger.quantities, []
    for label in (INTERCEPT, *(term.label for term in key.sheet.model.terms)):
        steps = {role: Step(role, label) for role in ("se", "t", "p", "ci_low", "ci_high")}
        estimate = Step("slope") if key.sheet.is_line else Step("coef", label)
        steps = {"estimate": Step("intercept") if label == INTERCEPT else estimate} | steps
        found = {
            name: quantities[str(step)] for name, step in steps.items() if str(step) in quantities
        }
        terms += [{"term": label, **_numbers(found)}] if found else []
    return terms


def _prediction(prediction: Prediction) -> Record:
    at = {name: v if isinstance(v, str) else float(v) for name, v in prediction.at.items()}
    record: Record = {"at": at, "value": number(prediction.result)}
    for kind, interval in prediction.intervals.items():
        record |= {f"{kind}_low": number(interval.low), f"{kind}_high": number(interval.high)}
    return record


def _step(quantity: Quantity, digits: Digits, ascii_only: bool) -> Record:
    def text(row: Row | None) -> str | None:
        return flat(row, ascii_only) if row else None

    exact = None
    if quantity.exact is not None and quantity.exact.is_rational:
        # Decimal writes integers of any length; str() refuses past 4,300 digits.
        top, bottom = map(Decimal, quantity.exact.fraction.as_integer_ratio())
        exact = f"{top}" if bottom == 1 else f"{top}/{bottom}"
    name = lay_out(quantity.name)
    return {
        "key": quantity.key,
        "symbol": text(name),
        "formula": text((symbolic(quantity) or name) if quantity.formula else None),
        "substituted": text(substituted(quantity, digits)),
        "shown": flat((numeral(quantity.shown),), True) if quantity.defined else "undefined",
        "value": number(quantity),
        "exact": exact,
    }
