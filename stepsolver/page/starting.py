"""The ways to start: an example, a homework, data, or a saved assignment."""

from base64 import b64decode
from contextlib import suppress
from pathlib import Path

from stepsolver import limits
from stepsolver.errors import DataError, StepsolverError
from stepsolver.homework.draft import draft_of
from stepsolver.homework.outline import outline_of
from stepsolver.page.work import Json, Work, in_base64, to_json
from stepsolver.reading.reader import WORKBOOK_SIGNATURES
from stepsolver.reading.text import read_text
from stepsolver.support.files import read_toml

EXAMPLES = Path(__file__).with_name("examples")
OF_THE_DATA = ("data", "table", "given", "x", "y", "variables", "categorical", "baseline", "labels")
OF_THE_FILE = ("omit", "keep", "sheet", "header", "encoding", "decimal_mark", "hidden", "wide")
LONGEST_TABLE = 200_000  # bytes, of data that are kept as text in the assignment


def examples() -> dict[str, str]:
    paths = sorted(EXAMPLES.glob("*.txt"))
    return {path.stem.replace("-", " "): path.read_text("utf-8") for path in paths}


def from_homework(text: str, work: Work, folder: Path) -> Work:
    """A text that has no data of its own takes those that are on the page."""
    try:
        draft, source = draft_of(text), None
    except DataError:
        source = next((key for key in ("table", "data") if work.file.get(key)), None)
        if source is None or len(text) > limits.HOMEWORK or outline_of(text).tables:
            raise
        data = work.file["table"].encode() if source == "table" else _attached(work)
        (folder / "data").write_bytes(data)
        draft = draft_of(text, folder / "data", folder)
    file = to_json(draft.file)
    if source:
        del file["data"]
        file[source] = work.file[source]
    for part, likely in zip(file["part"], draft.likely, strict=True):
        part |= {"$is_a_guess": True} if "ask" in part else {"$likely": likely}
    return Work(file, {"data": work.attached["data"]} if source == "data" else {})


def _attached(work: Work) -> bytes:
    return b64decode(work.attached.get("data", ""))


def opened(name: str, data: bytes, work: Work, folder: Path) -> tuple[Work, str]:
    """With its text, if it is a homework. A file that the work is waiting for is attached to it."""
    name, suffix = Path(name.replace("\\", "/")).name, Path(name).suffix.lower()
    for key, wanted in work.named.items():
        if Path(wanted.replace("\\", "/")).name == name:
            return Work(work.file, work.attached | {key: in_base64(data)}), ""
    (path := folder / "file").write_bytes(data)
    if suffix == ".toml":
        file = read_toml(path)
        is_sound = isinstance(parts := file.get("part", []), list)
        if not (is_sound and all(isinstance(part, dict) for part in parts)):
            raise DataError("In an assignment, each part starts with [[part]], in double brackets.")
        return Work(to_json(file)), ""
    text = ""
    if not data.startswith(WORKBOOK_SIGNATURES) and len(data) <= LONGEST_TABLE:
        with suppress(StepsolverError):
            text = read_text(path, LONGEST_TABLE).removeprefix("\ufeff").replace("\r\n", "\n")
    if suffix in (".txt", ".md") and len(text) <= limits.HOMEWORK and outline_of(text).questions:
        return from_homework(text, work, folder), text
    file = _without_data(work.file)
    if text and "\0" not in text and "\ufffd" not in text:
        return Work(file | {"table": text}, _course_of(work)), ""
    return Work(file | {"data": name}, _course_of(work) | {"data": in_base64(data)}), ""


def _without_data(file: Json) -> Json:
    """Nothing that was said of other data holds of new ones."""
    kept = {key: value for key, value in file.items() if key not in (*OF_THE_DATA, *OF_THE_FILE)}
    return kept | {"part": kept.get("part") or [{"ask": "equation"}]}


def _course_of(work: Work) -> dict[str, str]:
    return {key: data for key, data in work.attached.items() if key == "course"}
