"""The one function that the page calls, whether it is served or runs in the browser."""

import json
import re
from base64 import b64decode
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import msgspec
from msgspec import Struct

from stepsolver.classroom.copies import Copy
from stepsolver.errors import Fault, StepsolverError
from stepsolver.page import handing_out, marking, starting
from stepsolver.page.editing import ROLES, arranged, labels_of, with_role
from stepsolver.page.handing_out import Progress
from stepsolver.page.viewing import as_faults, view_of
from stepsolver.page.work import Json, Work
from stepsolver.problem.options import COURSES, DECLARED, REPEATABLE
from stepsolver.support.option_names import Naming, Setting, naming_options

# These have controls of their own, or mean nothing in an assignment.
ELSEWHERE = ("ask", "course", "given", "lang", "title", "working")
THE_PAGES = {"data": "“Open a file”", "folder": "the zip of versions", "given": "the figures"}


class Request(Struct, tag_field="action", tag=str.lower, kw_only=True):
    work: Work = msgspec.field(default_factory=Work)

    def answer(self, folder: Path, show: Progress) -> Json:
        raise NotImplementedError


class Start(Request):
    def answer(self, folder: Path, show: Progress) -> Json:
        settings = [
            {
                "name": name,
                "help": declared.help,
                "kind": "list" if name in REPEATABLE else declared.kind.__name__,
                "choices": [] if declared.kind is int else [*declared.choices],
            }
            for name, declared in DECLARED.items()
            if name not in ELSEWHERE
        ]
        return {
            "examples": starting.examples(),
            "courses": COURSES,
            "roles": ROLES,
            "settings": settings,
        }


class Read(Request):
    text: str

    def answer(self, folder: Path, show: Progress) -> Json:
        return {"work": starting.from_homework(self.text, self.work, folder)}


class Open(Request):
    name: str
    data: str

    def answer(self, folder: Path, show: Progress) -> Json:
        work, homework = starting.opened(self.name, b64decode(self.data), self.work, folder)
        return {"work": work, "homework": homework}


class View(Request):
    copy: Copy = "key"
    known: str = ""

    def answer(self, folder: Path, show: Progress) -> Json:
        return view_of(self.work, self.copy, self.known, folder)


class Role(Request):
    roles: dict[str, str]
    header: str
    role: str

    def answer(self, folder: Path, show: Progress) -> Json:
        return {"file": with_role(self.work.file, self.roles, self.header, self.role)}


class Arrange(Request):
    change: Literal["add", "copy", "delete", "up", "down"]
    place: int = 0

    def answer(self, folder: Path, show: Progress) -> Json:
        parts = arranged(self.work.file.get("part", []), self.change, self.place)
        return {"parts": parts, "labels": labels_of(parts)}


class Save(Request):
    def answer(self, folder: Path, show: Progress) -> Json:
        text = self.work.text.encode("utf-8", "replace")
        notices = [f"Keep it beside {name}." for name in self.work.named.values()]
        return handing_out.as_download(self.work, "assignment", ".toml", text, notices)


class Download(Request):
    copy: Copy
    format: str

    def answer(self, folder: Path, show: Progress) -> Json:
        return handing_out.one_copy(self.work, self.copy, self.format, folder)


class Versions(Request):
    count: int
    format: str
    seed: int | None = None

    def answer(self, folder: Path, show: Progress) -> Json:
        return handing_out.versions(self.work, self.count, self.seed, self.format, folder, show)


class Mark(Request):
    given: marking.Class
    kind: Literal["", "gradebook", "feedback", "report"] = ""
    format: str = "pdf"

    def answer(self, folder: Path, show: Progress) -> Json:
        marked, doubts = marking.marked_class(self.work, self.given, folder, show)
        if self.kind:
            return marking.result_file(self.work, marked, self.kind, self.format)
        return marking.results_of(marked, doubts)


AnyRequest = Start | Read | Open | View | Role | Arrange | Save | Download | Versions | Mark


def _as_a_setting(name: str, value: Setting | None) -> str:
    said = THE_PAGES.get(name) or f"the setting “{name.replace('_', ' ')}”"
    if value is None or value is True or name in THE_PAGES:
        return said
    return f"{said} as {value if isinstance(value, str | int) else ', '.join(map(str, value))}"


def call(request: str | bytes, show: Progress = lambda message: None) -> str:
    """From JSON to JSON. A reply that has `faults` and nothing else is a refusal."""
    naming = Naming(_as_a_setting, " and ", is_final=True)
    with TemporaryDirectory() as scratch, naming_options(naming):
        try:
            reply = msgspec.json.decode(request, type=AnyRequest).answer(Path(scratch), show)
        except StepsolverError as error:
            reply = {"faults": as_faults(error.faults, [])}
        except msgspec.DecodeError as error:
            reply = {"faults": as_faults([Fault(f"The request cannot be read: {error}.")], [])}
        text = json.dumps(msgspec.to_builtins(reply))
        return re.sub(rf"{re.escape(json.dumps(scratch)[1:-1])}(/|\\\\)?", "", text)
