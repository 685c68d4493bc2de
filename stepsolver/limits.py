"""The largest inputs that are accepted."""

BYTES = 200_000_000
ROWS = 2_000_000
COLUMNS = 1_000
COEFFICIENTS = 60
DIGITS = 50
TERM_DIGITS = 1_500  # of all the terms together, each written out to its finest place
EXPONENT = 100
PRINTED_ROWS = 10_000
VERSIONS = 1_000
DECIMALS = 12
DEGREE = 10
TERM_LENGTH = 300  # characters of one term in `x` or `y`
TERM_STEPS = 8
FORMULA_DEPTH = 24
FACTORS = 3
PARTS = 200
QUESTIONS = 1_000  # in all of the parts
TOML_BYTES = 1_000_000
HOMEWORK = 100_000  # characters of pasted text
REQUEST = 70_000_000  # bytes, from the page
