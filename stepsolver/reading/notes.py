"""What the reader ignored, dropped or merged."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct

from stepsolver.errors import DataError


class Notes(Struct):
    notices: list[str] = []
    remarks: list[str] = []
    unused: list[str] = []
    guess: str = ""  # of the code page, which any later failure may come from

    def notice(self, text: str) -> None:
        """For the teacher alone."""
        self.notices.append(text)

    def remark(self, text: str) -> None:
        """For the class too: it changes which data the key works with."""
        self.notices.append(text)
        self.remarks.append(text)

    def set_aside(self, text: str) -> None:
        """A remark on the file's own layout, which a paper of parts does without."""
        self.remark(text)
        self.unused.append(text)

    @contextmanager
    def explaining_failure(self) -> Iterator[None]:
        try:
            yield
        except DataError as error:
            if self.guess:
                error.reword(lambda message: f"{message}\n{self.guess}")
            raise
