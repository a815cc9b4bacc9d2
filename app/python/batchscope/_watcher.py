"""Checks each batch of a run, tells what is new, and keeps the evidence."""

import contextlib
import logging
import os
import shlex
import shutil
import weakref
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ._commands import check_named, values_of_setting
from ._dumps import Snapshot, rank_and_world
from ._exit import before_exit
from ._models import ModelFiles, files_of, files_of_model
from ._reports import Finding, FindingsError, Report

_SEVERITIES = {"info": logging.INFO, "warning": logging.WARNING, "error": logging.ERROR}

# A fault of the collator is in every batch, and must leave room on the disk for a later one.
_MOST_DUMPS_OF_RULE = 20
_MOST_FAILURES_IN_A_ROW = 20

_logger = logging.getLogger("batchscope")


def log(level: int, message: str) -> None:
    if _logger.level == logging.NOTSET:
        _logger.setLevel(logging.INFO)
    if _logger.hasHandlers() or logging.lastResort is None:
        _logger.log(level, "Batchscope: %s", message)
    elif _logger.isEnabledFor(level):
        # Python's own last resort would drop a mere note.
        logging.lastResort.handle(logging.makeLogRecord({"msg": f"Batchscope: {message}"}))


@dataclass
class Surroundings:
    """What a trainer knows of its batches."""

    tokenizer: object = None
    model: Any = None
    """It is a model of transformers, if there is one."""
    settings: dict[str, object] = field(default_factory=dict)
    output_dir: str | None = None


@dataclass
class Options:
    tokenizer: object
    folder: str | os.PathLike[str] | None
    first: int
    every: int
    max_disk_bytes: int
    stop_on_error: bool
    settings: dict[str, object]


@dataclass
class _Counts:
    seen: int = 0
    checked: int = 0


def _vocabulary_of(model: Any) -> object:
    """Returns a model's vocabulary size, which changes if it is resized while it is watched."""
    config = getattr(model, "config", None)
    return getattr(getattr(config, "text_config", None) or config, "vocab_size", None)


def _warn_if_idle(counts: _Counts, owner: int, hint: str) -> None:
    if counts.seen == 0 and os.getpid() == owner and hint:
        log(logging.WARNING, f"watch was given no batch, so nothing was checked. {hint}")


class Watcher:
    """What `watch` returns. As a context manager, it stops watching at the end of the block."""

    def __init__(self, options: Options, hint_if_idle: str = "") -> None:
        self.findings: dict[str, Finding] = {}
        """It has the first finding of each rule, or a later one that is worse."""
        self.saved: list[Path] = []
        self._options = options
        self._counts = _Counts()
        self._detach: Callable[[], object] | None = None
        self._is_on = True
        self._files: ModelFiles | None = None
        self._model: Any = None
        self._vocabulary: object = None
        self._settings = options.settings
        self._folder = Path()
        self._bytes_left = 0
        self._dumps_of_rule: Counter[str] = Counter()
        self._said: set[str] = set()
        self._failures_in_a_row = 0
        weakref.finalize(self, _warn_if_idle, self._counts, os.getpid(), hint_if_idle)

    @property
    def checked(self) -> int:
        """This is the number of batches that have been checked."""
        return self._counts.checked

    def stop(self) -> None:
        """Leaves the trainer as it was."""
        self._is_on = False
        if self._detach:
            self._detach()
            self._detach = None

    def __enter__(self) -> "Watcher":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def __reduce__(self) -> tuple[type["Watcher"], tuple[Options]]:
        # A watched model may be copied, or be pickled for another process. That starts afresh.
        return Watcher, (self._options,)

    def _observe(
        self,
        batch: Callable[[], object],
        step: Callable[[], int],
        surroundings: Callable[[], Surroundings],
    ) -> None:
        """Raises nothing but the FindingsError that was asked for, whatever the three functions
        do."""
        self._counts.seen += 1
        if not self._is_on or (self._counts.seen - 1) % self._options.every != 0:
            return
        try:
            if self._files is None or _vocabulary_of(self._model) != self._vocabulary:
                self._prepare(surroundings())
            fault = self._judge(batch(), int(step()))
            self._failures_in_a_row = 0
        except Exception as error:
            self._say_once(
                type(error).__name__, f"a batch was not checked, and the run goes on. {error}"
            )
            self._failures_in_a_row += 1
            if self._failures_in_a_row == _MOST_FAILURES_IN_A_ROW:
                self._is_on = False
                log(
                    logging.WARNING,
                    f"{_MOST_FAILURES_IN_A_ROW} batches in a row were not checked, so watching "
                    "ends here.",
                )
            return
        if fault:
            raise fault

    def _say_once(self, topic: str, message: str) -> None:
        if topic not in self._said:
            self._said.add(topic)
            log(logging.WARNING, message)

    def _prepare(self, known: Surroundings) -> None:
        options = self._options
        self._model = known.model
        self._vocabulary = _vocabulary_of(known.model)
        tokenizer = options.tokenizer if options.tokenizer is not None else known.tokenizer
        try:
            self._files = (
                files_of(tokenizer)
                if known.model is None
                else files_of_model(tokenizer, known.model)
            )
        except Exception as error:
            self._say_once("tokenizer", f"the batches are checked without a tokenizer. {error}")
            self._files = files_of(None)
        given = {key: value for key, value in options.settings.items() if value is not None}
        self._settings = known.settings | given
        ignored = [
            rule
            for each in (known.settings, given)
            for rule in values_of_setting(each.get("ignore", ()))
        ]
        self._settings["ignore"] = ignored
        self._folder = Path(options.folder or Path(known.output_dir or "", "batchscope-dumps"))

        # The ranks share the cap evenly, and what an earlier run has left counts too.
        rank, world = rank_and_world()
        self._bytes_left = options.max_disk_bytes // world
        with contextlib.suppress(OSError):
            self._bytes_left -= sum(
                path.stat().st_size for path in self._folder.glob(f"step_*_rank_{rank}_*")
            )

    @before_exit()
    def _judge(self, batch: object, step: int) -> FindingsError | None:
        rank, world = rank_and_world()
        place = f"step {step}" + (f", rank {rank}" if world > 1 else "")
        try:
            report = check_named(place, batch, self._files, self._settings)
        except Exception:
            if self._counts.seen <= self._options.first:
                self._save(batch, step, rank)
            raise
        self._counts.checked += 1
        found = report._check.rules()
        alarms = {rule for rule, severity in found if severity != "info"}
        self._dumps_of_rule.update(alarms)
        is_wanted = any(self._dumps_of_rule[rule] <= _MOST_DUMPS_OF_RULE for rule in alarms)
        path = (
            self._save(batch, step, rank)
            if is_wanted or self.checked <= self._options.first
            else None
        )

        if self.checked == 1 and rank == 0:
            level = logging.INFO if report._check.is_whole else logging.WARNING
            log(level, f"watching. The first batch has {report.verdict}.")
        self._tell_what_is_new(report, found, place, path)
        if self._options.stop_on_error and not report.passed:
            return FindingsError(f"{report}{self._pointer_to(path)}", report.findings)
        return None

    def _tell_what_is_new(
        self, report: Report, found: list[tuple[str, str]], place: str, path: Path | None
    ) -> None:
        for rule, severity in found:
            known = self.findings.get(rule)
            if known is None or _SEVERITIES[severity] > _SEVERITIES[known.severity]:
                self.findings[rule] = next(
                    each
                    for each in report.findings
                    if (each.rule, each.severity) == (rule, severity)
                )
                text = report._check.text_of_rules([rule])
                log(_SEVERITIES[severity], f"at {place}:\n{text}{self._pointer_to(path)}")

    def _pointer_to(self, path: Path | None) -> str:
        if path is None:
            return ""
        words = ["batchscope-cli", "show", str(path)]
        if source := self._lasting_tokenizer():
            words += ["--tokenizer", source]
        for key, value in self._settings.items():
            for text in values_of_setting(value) if value is not None else ():
                words.append(f"--{key.replace('_', '-')}={text}")
        return f"\n    To see it: {shlex.join(words)}"

    def _lasting_tokenizer(self) -> str | None:
        if self._files is None or not self._files.is_temporary:
            return self._files.source if self._files else None
        kept = self._folder / ".model"
        return str(kept) if kept.is_dir() else None

    def _keep_tokenizer(self) -> None:
        """Puts the files that the checks have gone by beside the dumps, where an audit passes over
        them."""
        if self._files and self._files.source and self._files.is_temporary:
            size = sum(path.stat().st_size for path in Path(self._files.source).iterdir())
            if size <= self._bytes_left // 2:
                self._bytes_left -= size
                shutil.copytree(self._files.source, self._folder / ".model", dirs_exist_ok=True)

    def _save(self, batch: object, step: int, rank: int) -> Path | None:
        if self._options.max_disk_bytes == 0:
            return None
        try:
            snapshot = Snapshot(batch)
            path = (
                snapshot.save(self._folder, step, rank)
                if snapshot.size <= self._bytes_left
                else None
            )
            if path is None or path.stat().st_size > self._bytes_left:
                if path:
                    path.unlink()
                self._say_once(
                    "cap",
                    f"a batch was not saved, since {self._folder} would grow past max_disk_bytes.",
                )
                return None
            self._bytes_left -= path.stat().st_size
            self.saved.append(path)
            if len(self.saved) == 1 and rank == 0:
                self._keep_tokenizer()
        except Exception as error:
            self._say_once("saving", f"a batch was not saved, and the run goes on. {error}")
            return None
        return path
