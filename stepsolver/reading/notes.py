"""What the reader ignored, dropped or merged."""

from dataclasses import dataclass, field


@dataclass
class Notes:
    notices: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def notice(self, text: str) -> None:
        """For the teacher alone."""
        self.notices.append(text)

    def remark(self, text: str) -> None:
        """For the class too: it changes which data the key works with."""
        self.notices.append(text)
        self.remarks.append(text)
