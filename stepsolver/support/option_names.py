"""How a message names an option: as a keyword, as an assignment's key, or as a caller chooses."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from stepsolver.support.grammar import quoted

Setting = str | int | bool | Sequence[str] | Sequence[int]  # a list, for a repeatable option


class Naming(NamedTuple):
    name: Callable[[str, Setting | None], str]
    separator: str  # between several options
    is_final: bool = False  # no naming that is set inside it takes over


def _value(value: Setting, true: str) -> str:
    if value is True:
        return true
    if isinstance(value, str):
        return quoted(value.replace("\\", "\\\\").replace('"', '\\"'), 300)
    if isinstance(value, int):
        return str(value)
    return f"[{', '.join(_value(each, true) for each in value)}]"


def _as_a_keyword(name: str, value: Setting | None) -> str:
    return f"`{name}`" if value is None else f"{name}={_value(value, 'True')}"


def _as_a_key(name: str, value: Setting | None) -> str:
    if value is None:
        return "[given]" if name == "given" else f"`{name}`"
    return f"{name} = {_value(value, 'true')}"


KEYWORDS, KEYS = Naming(_as_a_keyword, ", "), Naming(_as_a_key, " and ")
_NAMING = ContextVar[Callable[[str], Naming]]("naming", default=lambda name: KEYWORDS)


def option(name: str, value: Setting | None = None) -> str:
    return _NAMING.get()(name).name(name, value)


def options(settings: Mapping[str, Setting]) -> str:
    separator = _NAMING.get()(next(iter(settings), "")).separator
    return separator.join(option(name, value) for name, value in settings.items())


@contextmanager
def naming_options(naming: Naming, only: Container[str] | None = None) -> Iterator[None]:
    """With `only`, other options are named as before."""
    before = _NAMING.get()

    def chosen(name: str) -> Naming:
        is_named = only is None or name in only
        return naming if is_named and not before(name).is_final else before(name)

    token = _NAMING.set(chosen)
    try:
        yield
    finally:
        _NAMING.reset(token)
