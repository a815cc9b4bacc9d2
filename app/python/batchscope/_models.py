"""Hands a tokenizer to the engine, which reads it from files, and loads each only once."""

import functools
import json
import os
import shutil
import sys
import tempfile
import weakref
from pathlib import Path
from typing import Any

from . import _core

_CONFIG_FILES = ("config.json", "generation_config.json", "preprocessor_config.json")
_TOKENIZER_FILES = (
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "chat_template.jinja",
    "chat_template.json",
    "processor_config.json",
)

# A script often sets these after it has made its tokenizer.
_CHANGEABLE = ("pad_token", "eos_token", "bos_token", "chat_template")


class ModelFiles:
    """A loaded tokenizer, and where the engine has found it."""

    def __init__(self, source: str | None, *, is_temporary: bool = False) -> None:
        self.source = source
        self.is_temporary = is_temporary
        if is_temporary:
            weakref.finalize(self, _remove_own_folder, source, os.getpid())
        self.loaded = _core.Model(source)


def _remove_own_folder(folder: str | None, owner: int) -> None:
    # A forked worker shares the folder with its parent.
    if folder and os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)


def _stored_file(model: str, name: str) -> Path | None:
    """Looks in a model's folder, or in the local Hugging Face cache."""
    if not model or Path(model).is_dir():
        return path if model and (path := Path(model, name)).is_file() else None
    hub = sys.modules.get("huggingface_hub")
    try:
        found = hub.try_to_load_from_cache(model, name) if hub else None
    except ValueError:
        return None
    return Path(found) if isinstance(found, str) else None


def _copy_missing(model: str, names: tuple[str, ...], folder: Path) -> None:
    for name in names:
        if not (folder / name).exists() and (stored := _stored_file(model, name)):
            shutil.copyfile(stored, folder / name)


def _make_room_for_added_tokens(config_path: Path, tokens: int) -> None:
    """Raises `vocab_size` to the tokenizer's size, since a stored config does not know that the
    model has been resized for added tokens."""
    if config_path.exists():
        config = json.loads(config_path.read_bytes())
        for holder in (config, config.get("text_config") or {}):
            if holder.get("vocab_size"):
                holder["vocab_size"] = max(holder["vocab_size"], tokens)
        config_path.write_text(json.dumps(config))


def _save_tokenizer(tokenizer: Any, folder: Path) -> None:
    if not hasattr(tokenizer, "save_pretrained"):
        tokenizer.save(str(folder / "tokenizer.json"))
        return
    tokenizer.save_pretrained(folder)
    if not (folder / "tokenizer.json").exists():
        raise _core.Error(
            f"{type(tokenizer).__name__} has no tokenizer.json. Load it with use_fast=True, or "
            "name a folder that has one."
        )
    inner = getattr(tokenizer, "tokenizer", tokenizer)
    _copy_missing(str(getattr(inner, "name_or_path", "")), _CONFIG_FILES, folder)
    _make_room_for_added_tokens(folder / "config.json", len(inner))


def _save_configs(model: Any, folder: Path) -> None:
    config = json.loads(model.config.to_json_string(use_diff=False))
    config["architectures"] = [type(model).__name__]
    (folder / "config.json").write_text(json.dumps(config))
    if generation := getattr(model, "generation_config", None):
        (folder / "generation_config.json").write_text(generation.to_json_string())


def _is_tokenizer_object(value: object) -> bool:
    return hasattr(value, "save_pretrained") or (
        hasattr(value, "save") and hasattr(value, "token_to_id")
    )


def files_of_model(tokenizer: Any, model: Any = None) -> ModelFiles:
    """Saves a tokenizer object, with the config that a model of transformers has now.

    Without an object, it takes the tokenizer that is stored under that name or under the model's.
    """
    folder = Path(tempfile.mkdtemp(prefix="batchscope-"))
    try:
        if _is_tokenizer_object(tokenizer):
            _save_tokenizer(tokenizer, folder)
        else:
            name = os.fspath(tokenizer) if tokenizer is not None else model.config.name_or_path
            _copy_missing(name, _TOKENIZER_FILES + _CONFIG_FILES, folder)
        if model is not None:
            _save_configs(model, folder)
    except BaseException:
        shutil.rmtree(folder)
        raise
    if (folder / "tokenizer.json").exists():
        return ModelFiles(str(folder), is_temporary=True)
    shutil.rmtree(folder)
    return files_of(tokenizer)


@functools.lru_cache(maxsize=8)
def _files_named(source: str | None, _stamps: object = None) -> ModelFiles:
    """The stamps are only a part of the cache's key."""
    return ModelFiles(source)


def _stamp_of(path: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def _files_at(source: str) -> ModelFiles:
    """Loads again once a file that the engine reads has changed, come or gone."""
    path = Path(source).absolute()
    if path.is_dir():
        folder, own = str(path), None
    elif own := _stamp_of(source):
        folder = str(path.parent)
    else:
        return _files_named(source)
    beside = [_stamp_of(f"{folder}/{name}") for name in _TOKENIZER_FILES + _CONFIG_FILES]
    return _files_named(str(path), (own, *beside))


# The keys are ids, since tokenizers need not be hashable. Each entry keeps its tokenizer alive.
_saved: dict[int, "_Saved"] = {}
_MOST_SAVED = 8


class _Saved:
    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        self.files = files_of_model(tokenizer)
        self._inner = getattr(tokenizer, "tokenizer", tokenizer)
        self._backend = getattr(self._inner, "backend_tokenizer", self._inner)
        # Counting the tokens takes long, so it is done once. A token that is added later gets the
        # next id, so looking that id up shows whether there is one.
        self._size = getattr(self._backend, "get_vocab_size", int)()
        self._state = self._present_state()

    def _present_state(self) -> list[object]:
        next_token = getattr(self._backend, "id_to_token", str)(self._size)
        return [next_token, *(getattr(self._inner, name, None) for name in _CHANGEABLE)]

    def is_current(self) -> bool:
        return self._present_state() == self._state


def files_of(tokenizer: object) -> ModelFiles:
    if isinstance(tokenizer, ModelFiles):
        return tokenizer
    if tokenizer is None:
        return _files_named(None)
    if isinstance(tokenizer, str | os.PathLike):
        return _files_at(os.fspath(tokenizer))
    known = _saved.get(id(tokenizer))
    if known is None or not known.is_current():
        if not _is_tokenizer_object(tokenizer):
            raise _core.Error(
                f"tokenizer is a {type(tokenizer).__name__}. Give a path, a model's name, or a "
                "tokenizer or processor of transformers."
            )
        known = _saved[id(tokenizer)] = _Saved(tokenizer)
        if len(_saved) > _MOST_SAVED:
            _saved.pop(next(iter(_saved)), None)
    return known.files
