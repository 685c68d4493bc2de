"""The files that the page gives: each is what the command line would write."""

import io
import re
import zipfile
from collections.abc import Callable
from pathlib import Path

from stepsolver.classroom.quiz import quiz_notices
from stepsolver.page.work import Json, Work, in_base64
from stepsolver.render.formats import FORMATS, format_of
from stepsolver.solution import Solution

Progress = Callable[[str], None]
LONGEST_NAME = 60


def as_download(work: Work, kind: str, extension: str, data: bytes, notices: list[str]) -> Json:
    title = re.sub(r"\W+", "-", str(work.file.get("title", ""))).strip("-")[:LONGEST_NAME]
    name = "-".join(filter(None, (title, kind))) + extension
    return {"name": name, "data": in_base64(data), "notices": notices}


def one_copy(work: Work, copy: str, format: str, folder: Path) -> Json:
    solution, format = Solution(work.paper_in(folder)), format_of(format)
    data = solution.to_bytes(format, worksheet=copy == "worksheet", scheme=copy == "scheme")
    notices = quiz_notices(solution.key) if format == "moodle" else []
    kind = "quiz" if format == "moodle" else "paper" if copy == "worksheet" else copy
    return as_download(work, kind, FORMATS[format].extensions[0], data, notices)


def versions(
    work: Work, count: int, seed: int | None, format: str, folder: Path, show: Progress
) -> Json:
    def writing(done: int, total: int) -> None:
        show(f"Writing version {done} of {total}")

    solution = Solution(work.paper_in(folder))
    made = solution.versions(
        count, seed=seed, progress=lambda done, total: show(f"Making version {done} of {total}")
    )
    notices = [*made.notices, f"The seed is {made.seed}. It makes the same versions again."]
    if format == "moodle":
        notices += quiz_notices(solution.key)
        return as_download(work, "quiz", ".xml", made.to_quiz(writing), notices) | {
            "seed": made.seed
        }
    made.save(folder / "versions", format, progress=writing)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted((folder / "versions").iterdir()):
            archive.write(path, path.name)
    notices.append("Keep the zip: marking needs it.")
    return as_download(work, "versions", ".zip", file.getvalue(), notices) | {"seed": made.seed}
