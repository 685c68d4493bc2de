"""What a package prints: R, Minitab, Excel, SPSS, Stata or SAS. Only the first fit is read."""

import re
from decimal import Decimal

from stepsolver.errors import DataError
from stepsolver.homework.coefficients import as_a_term, rows_in
from stepsolver.homework.columns import normal
from stepsolver.homework.figures import NUMBER, number_of
from stepsolver.homework.tables import cells_of

SOURCES = {
    "regression": r"regression|model|explained\S*",
    "residual": r"residuals?(?: error)?|error",
    "total": r"(?:corrected |c\.? )?total",
}
DF, SS = r"\bd\.?f\b|degrees of", r"\bss\b|sums? (?:of )?sq|\bsquares\b"
LONE_TERM = r"(pr\(>f\)\s+)\S+(?= +1 .*\nresiduals )"  # R names the regression after it
FIGURE = r"(\d[\d,]*\.?\d*|\.\d+)"
OF_THE_FIT = {
    "n": rf"^\W*(?:No\. )?Observations(?: \(or Sum Wgts\))?\W+{FIGURE}"
    rf"|Number of obs\w*[ =]+{FIGURE}",
    "r_squared": rf"^\W*R[- ]?Squared?[\s|]+{FIGURE}|R-sq\(adj\).*\n\s*\S+\s+{FIGURE}%"
    rf"|^Dep\. Variable:.* R-squared: +{FIGURE}",
    "residual_sd": rf"^\W*Standard Error[\s|]+{FIGURE}\W*$|Root MSE[ =]+{FIGURE}"
    rf"|Root Mean Square Error\s+{FIGURE}|^\s*S\s+R-sq.*\n\s*{FIGURE}",
}
PREDICTED = (
    r"(?i)(?:dependent|dep\.|response) variable(?: is|:)\s*([\w.]+\(\S+\)|\w+)"
    r"|lm\( ?(?:formula ?= ?)?([^~\n]{1,40}?) ?~|^Response: (\S+)|Analysis: (.{1,40}) versus"
    r"|^\s*(\w+) \|\s+Coef|(\w+) as the (?:dependent|response) variable"
)
OTHER_MODEL = r"(?i)\bglm\(|residual deviance|log likelihood =|logit regression results"
MODELLED = r"(\w+)\)? ?= ?(?:β|\bb)[0o] ?\+"
# What stands over a package's tables, or only says again what they hold.
CAPTION = (
    r"(?im)^\W*(?:analysis of variance(?: table)?|anova|model summary|coefficients?|summary output"
    r"|regression (?:equation|statistics|analysis:.*)|call|residuals|lm\(formula.*|signif\. codes.*"
    r"|(?:fits and diagnostics for )?unusual observations|parameter estimates|\w denotes an obs.*"
    r"|(?:residual standard error|multiple r-squared|f-statistic):.*|s ?= ?[\d.]+\s+r.*%"
    r"|the reg procedure|sum of\s+mean|parameter\s+standard"
    r"|(?:s\s+r-sq|min\s+1q).*\n.*[\d%])\W*$"
)
HEADS = rf"(?i){DF}|\bcoef|\bresid|r.?sq|std\.? err|\b[13]Q\b|se fit"


def is_output(table: str) -> bool:
    """And so no table of data."""
    return bool(anova_in(table) or rows_in(table))


def is_read_in_part(table: str) -> bool:
    """An analysis of variance with a row for each term has more than the key can print."""
    return bool(rows := anova_in(table)) and "regression" not in rows


def may_be_output(table: str) -> bool:
    return bool(re.search(HEADS, table))


def anova_in(text: str) -> dict[str, dict[str, Decimal]]:
    """The degrees of freedom and the sum of squares of each row, where they are not left blank."""
    rows: dict[str, dict[str, Decimal]] = {}
    order: list[str] = []
    for line in re.sub(LONE_TERM, r"\1regression", normal(text).lower()).splitlines():
        if (df := re.search(DF, line)) and (ss := re.search(SS, line)):
            if rows:
                break
            order = ["df", "ss"] if df.start() < ss.start() else ["ss", "df"]
        for source, words in SOURCES.items() if order else ():
            if match := re.match(rf"\W*(?:1\s+)?(?:{words})\b[ |]*[\s|](?=\s*[\d.?_*])", line):
                rest = line[match.end() :]  # only tabs show where a cell is empty
                cells = zip(
                    order, rest.split("\t") if "\t" in rest else cells_of(rest), strict=False
                )
                own = {k: number_of(cell) for k, cell in cells if re.fullmatch(NUMBER, cell)}
                rows.setdefault(source, own if own.get("df", Decimal(0)) % 1 == 0 else {})
    return rows


def fit_in(text: str, coefficients: int) -> dict[str, Decimal]:
    """n, R², s and the sums of squares, as far as they are printed."""
    text, found = normal(text), dict[str, Decimal]()
    for key, pattern in OF_THE_FIT.items():
        if match := re.search(pattern, text, re.MULTILINE):
            figure = number_of(next(filter(None, match.groups())))
            found[key] = figure.scaleb(-2) if match[0].endswith("%") else figure
    rows = anova_in(text)
    sums = {f"ss_{source}": row["ss"] for source, row in rows.items() if "ss" in row}
    found |= dict([*sums.items()][:2])  # the third follows
    df = {source: row["df"] for source, row in rows.items() if "df" in row}
    if left := re.search(r"error: \S+ on (\d+) degrees", text):
        df["residual"] = Decimal(left[1])
    if "total" in df:
        found["n"] = df["total"] + 1
    elif "residual" in df and (size := coefficients or df.get("regression", -1) + 1):
        found["n"] = df["residual"] + size
    return found


def predicted_in(text: str) -> str:
    text = normal(text)
    match = re.search(PREDICTED, text, re.MULTILINE) or re.search(MODELLED, text)
    return as_a_term(next(filter(None, match.groups()))) if match else ""


def check_is_least_squares(text: str) -> None:
    if re.search(OTHER_MODEL, text):
        raise DataError("The output is not of a fit by least squares, which is all that is worked.")


def without_captions(text: str) -> str:
    return re.sub(CAPTION, "", text)
