"""What the commands return."""

import functools
import html
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from . import _core

if TYPE_CHECKING:
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Finding:
    """One rule's complaint. `row` and `index` are those of its first offender."""

    rule: str
    severity: Literal["error", "warning", "info"]
    message: str
    advice: str
    count: int
    tensor: str | None = None
    row: int | None = None
    index: int | None = None
    batch: str | None = None
    cause: str | None = None
    details: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)
    """It has all the keys that `--json` gives the finding."""

    def __str__(self) -> str:
        return f"{self.severity} {self.rule}: {self.message}"


def _findings_in(details: Mapping[str, Any]) -> list[Finding]:
    names = Finding.__dataclass_fields__
    return [
        Finding(**{key: value for key, value in each.items() if key in names}, details=each)
        for each in details.get("findings", ())
    ]


def in_frame(page: str) -> str:
    """Keeps a page's style and its links apart from those of the notebook around it."""
    page = page.replace("<head>", '<head><base href="about:srcdoc">', 1)
    return (
        '<div style="height:640px;resize:vertical;overflow:hidden">'
        '<iframe sandbox title="Batchscope" style="width:100%;height:100%;border:0" '
        f'srcdoc="{html.escape(page)}"></iframe></div>'
    )


class Report:
    """The outcome of `check`. It prints as `batchscope-cli check` does, and keeps its batch
    alive."""

    def __init__(self, check: _core.Check, model_files: object) -> None:
        self._check = check
        self._model_files = model_files

    @property
    def passed(self) -> bool:
        """It is false if a finding is an error, or with `fail_on="warning"` a warning."""
        return self._check.passed

    @property
    def verdict(self) -> str:
        """It says what was judged, as in "no findings in labels and padding"."""
        return self._check.verdict()

    @functools.cached_property
    def findings(self) -> list[Finding]:
        """The worst come first."""
        return _findings_in(self.details)

    @functools.cached_property
    def details(self) -> dict[str, Any]:
        """It is all that `check --json` prints, such as `judged` and `not_checked`."""
        details: dict[str, Any] = json.loads(self._check.json())
        return details

    @property
    def notes(self) -> list[str]:
        """They say what was left out or assumed in reading the input."""
        return self._check.notes

    def html(self) -> str:
        """Returns the page that `check --html` writes."""
        return self._check.html()

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return "\n\n".join([self._check.text(), *self.notes])

    def __repr__(self) -> str:
        return f"<batchscope.Report: {self.verdict}>"

    def _repr_html_(self) -> str:
        return in_frame(self.html())


class FindingsError(AssertionError):
    """`assert_clean` or `watch` has found a fault. The message has the findings in full."""

    def __init__(self, message: str, findings: list[Finding] | None = None) -> None:
        super().__init__(message)
        self.findings = findings or []


class Result(Mapping[str, "NDArray[Any]"]):
    """The arrays that a command has computed, by the names that `-o` gives them."""

    def __init__(
        self, arrays: dict[str, "NDArray[Any]"], details: dict[str, Any], notes: list[str]
    ) -> None:
        self._arrays = arrays
        self.details = details
        """It is all that the command prints with `--json`."""
        self.notes = notes
        self.findings = _findings_in(details)

    def __getitem__(self, name: str) -> "NDArray[Any]":
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def __repr__(self) -> str:
        arrays = ", ".join(
            f"{name} {array.dtype} {list(array.shape)}" for name, array in self.items()
        )
        return f"<batchscope.Result: {arrays}>"
