"""Finds the place where a trainer, a module or a loader has its final batches."""

import inspect
import logging
import numbers
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from . import _core
from ._commands import require_known_settings
from ._loaders import watch_loader
from ._objects import inherits, is_instance
from ._watcher import Options, Surroundings, Watcher, log


def _model_within(module: Any) -> Any:
    """Returns the outermost model of transformers, which may be wrapped by PEFT, DDP or a task."""
    inner = module.modules() if hasattr(module, "modules") else ()
    return next((each for each in inner if inherits(each, "PreTrainedModel")), None)


def _parallel_sizes(cp: int, tp: int) -> dict[str, object]:
    sizes: dict[str, object] = {"cp": cp} if cp > 1 else {}
    # Unlike Megatron, these trainers need no length that the tensor-parallel size divides.
    return sizes | {"tp": tp, "ignore": ["total-divisible"]} if tp > 1 else sizes


class _MethodHook:
    """Stands in for a method of one object. Unlike a closure, it can be copied along with that."""

    method = ""

    def __init__(self, owner: Any, watcher: Watcher) -> None:
        self.owner = owner
        self.watcher = watcher
        self.earlier = vars(owner).get(self.method)

    @property
    def __wrapped__(self) -> Any:
        return self.earlier or getattr(type(self.owner), self.method).__get__(self.owner)

    def attach(self) -> Callable[[], None]:
        vars(self.owner)[self.method] = self
        return self.detach

    def detach(self) -> None:
        if vars(self.owner).get(self.method) is self:
            del vars(self.owner)[self.method]
            earlier = self.earlier
            # A hook that was stopped while a later one lay over it could not leave by itself.
            while isinstance(earlier, _MethodHook) and earlier.watcher._detach is None:
                earlier = earlier.earlier
            vars(self.owner).update({self.method: earlier} if earlier else {})


class _LossHook(_MethodHook):
    """Watches `compute_loss`, where a batch still has its labels, and a rollout its advantages."""

    method = "compute_loss"

    def __call__(self, model: Any, inputs: Any, *args: Any, **kwargs: Any) -> Any:
        if getattr(model, "training", True):
            self.watcher._observe(
                lambda: inputs, lambda: self.owner.state.global_step, self.surroundings
            )
        return self.__wrapped__(model, inputs, *args, **kwargs)

    def surroundings(self) -> Surroundings:
        trainer = self.owner
        tokenizer = getattr(trainer, "processing_class", None)
        if tokenizer is None:
            tokenizer = vars(trainer).get("tokenizer") or getattr(
                trainer.data_collator, "tokenizer", None
            )
        if inherits(tokenizer, "ImageProcessingMixin", "FeatureExtractionMixin"):
            tokenizer = None
        parallel = getattr(trainer.accelerator, "parallelism_config", None)
        settings = _parallel_sizes(
            getattr(parallel, "cp_size", 1) or 1, getattr(parallel, "tp_size", 1) or 1
        )
        if inherits(trainer, "RewardTrainer"):
            # Its batches have no labels that would show their pairs.
            settings["task"] = "preference"
        model = _model_within(trainer.model)
        return Surroundings(tokenizer, model, settings, trainer.args.output_dir)


class _LightningHook(_MethodHook):
    method = "on_train_batch_start"

    def __call__(self, batch: Any, *args: Any, **kwargs: Any) -> Any:
        self.watcher._observe(lambda: batch, lambda: self.owner.global_step, self.surroundings)
        return self.__wrapped__(batch, *args, **kwargs)

    def surroundings(self) -> Surroundings:
        trainer = self.owner.trainer
        held = (
            getattr(holder, name, None)
            for holder in (self.owner, trainer.datamodule)
            for name in ("processor", "tokenizer")
        )
        tokenizer = next((each for each in held if hasattr(each, "save_pretrained")), None)
        mesh = getattr(trainer.strategy, "_device_mesh", None)
        sizes = _parallel_sizes(1, mesh["tensor_parallel"].size() if mesh is not None else 1)
        return Surroundings(tokenizer, _model_within(self.owner), sizes, trainer.default_root_dir)


def _may_leave_the_graph() -> bool:
    """Returns whether what torch.compile is tracing may be interrupted, and says so if not."""
    try:
        tracer = sys.modules["torch._dynamo.symbolic_convert"].InstructionTranslator.current_tx()
        may_leave = not tracer.one_graph
    except (KeyError, AttributeError):
        may_leave = False
    if not may_leave:
        log(
            logging.WARNING,
            "a model cannot be watched within one whole graph, so nothing is checked. Watch what "
            "torch.compile returns, or the loader.",
        )
    return may_leave


# This mark has torch.compile call the function while tracing. PyTorch's own decorator for that
# would take seconds to import.
vars(_may_leave_the_graph)["_dynamo_marked_constant"] = True


class _ForwardHook:
    """Takes the arguments of a model in training. Generation and evaluation are passed over."""

    def __init__(self, watcher: Watcher) -> None:
        self.watcher = watcher

    def __call__(self, model: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        torch = sys.modules["torch"]
        if not model.training or not torch.is_grad_enabled():
            return
        if not torch.compiler.is_compiling():
            self.observe(model, args, kwargs)
        elif _may_leave_the_graph():
            torch.compiler.disable(self.observe)(model, args, kwargs)

    def observe(self, model: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        def named_arguments() -> object:
            inner = getattr(model, "_orig_mod", model)
            inner = inner.module if inherits(inner, "DistributedDataParallel") else inner
            names = [
                name
                for name, each in inspect.signature(inner.forward).parameters.items()
                if each.kind <= each.POSITIONAL_OR_KEYWORD
            ]
            return (
                dict(zip(names, args, strict=False)) | kwargs
                if len(args) <= len(names)
                else (*args, kwargs)
            )

        self.watcher._observe(
            named_arguments,
            lambda: self.watcher._counts.seen - 1,
            lambda: Surroundings(model=_model_within(model)),
        )


def _require_sound(options: Options) -> None:
    """Raises Error for bad arguments now, so that they do not end up as a line in a long log."""
    for name, least in (("every", 1), ("first", 0), ("max_disk_bytes", 0)):
        value = getattr(options, name)
        if not isinstance(value, numbers.Real) or not float(value).is_integer() or value < least:
            raise _core.Error(f"{name} is {value!r}, and must be a whole number from {least} on.")
    require_known_settings(options.tokenizer, options.settings)


def watch(
    target: Any,
    /,
    *,
    tokenizer: object = None,
    folder: str | os.PathLike[str] | None = None,
    first: int = 3,
    every: int = 1,
    max_disk_bytes: int = 1 << 30,
    stop_on_error: bool = False,
    **settings: object,
) -> Any:
    """Checks every batch of a run, logs each rule once, and saves the first and the faulty batches.

    `target` is a trainer of transformers or TRL, a Lightning module, any model, or a loader. For a
    loader, iterate over what is returned. No batch and no random state is changed, and
    only `stop_on_error` can end the run. `folder` is `batchscope-dumps` in the trainer's output
    folder by default, and all ranks together put no more than `max_disk_bytes` into it.
    """
    options = Options(tokenizer, folder, first, every, max_disk_bytes, stop_on_error, settings)
    _require_sound(options)
    if hasattr(target, "compute_loss") and hasattr(target, "accelerator"):
        watcher = Watcher(options, "Call it before trainer.train().")
        watcher._detach = _LossHook(target, watcher).attach()
    elif inherits(target, "LightningModule"):
        # Lightning may train a copy in other processes, so this one may rightly see nothing.
        watcher = Watcher(options)
        watcher._detach = _LightningHook(target, watcher).attach()
    elif is_instance(target, "torch.nn", "Module"):
        watcher = Watcher(
            options,
            "Watch the module that is called, in training mode; a call of forward runs no hook.",
        )
        watcher._detach = target.register_forward_pre_hook(
            _ForwardHook(watcher), with_kwargs=True
        ).remove
    elif isinstance(target, Iterable) and not isinstance(target, str | Mapping):
        return watch_loader(target, options)
    else:
        raise _core.Error(
            f"watch cannot attach to a {type(target).__name__}. Give it a trainer of "
            "transformers, a Lightning module, a model or a loader."
        )
    return watcher
