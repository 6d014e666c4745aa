"""Calling the functions that users hand over."""

import inspect
import sys
from collections.abc import Callable
from typing import Any


def settled(result: Any) -> Any:
    """JAX launches from other threads, so its work is known to have been asked for only once it is done."""
    jax = sys.modules.get("jax")
    return result if jax is None else jax.block_until_ready(result)


def shareable(array: Any) -> Any:
    """PyTorch does not hand out a tensor that takes part in autograd."""
    return array.detach() if getattr(array, "requires_grad", False) else array


def arrays_in(result: Any) -> list[Any]:
    """The DLPack arrays in what a function returned."""
    if isinstance(result, dict):
        result = [result[key] for key in sorted(result)]
    if isinstance(result, tuple | list):
        return [array for part in result for array in arrays_in(part)]
    return [shareable(result)] if hasattr(result, "__dlpack__") else []


def needs_arguments(function: Callable[..., Any]) -> bool | None:
    """None where its signature does not tell."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    if any(each.default is each.empty and each.kind < each.VAR_POSITIONAL for each in parameters):
        return True
    return None if any(each.kind <= each.VAR_POSITIONAL for each in parameters) else False


class Calls:
    """The functions of a one-line call, and the untimed set-up that comes before each launch of any of them.

    The engine sees an exception as a failed case, so the first one is kept here to be raised as it was.
    """

    def __init__(self, setup: Callable[[], Any] | None) -> None:
        self._setup = setup
        self._prepared: Any = None
        self._error: BaseException | None = None

    def _guarded(self, step: Callable[[], Any]) -> Callable[[], None]:
        def run() -> None:
            try:
                step()
            except BaseException as error:
                self._error = self._error or error
                raise

        return run

    def reset(self) -> Callable[[], None] | None:
        setup = self._setup
        if setup is None:
            return None

        def prepare() -> None:
            self._prepared = None  # frees the last arguments first
            self._prepared = settled(setup())

        return self._guarded(prepare)

    def launcher(self, function: Callable[..., Any]) -> Callable[[], None]:
        if not callable(function):
            raise TypeError(f"a function is needed, such as `lambda: a @ b`, not a {type(function).__name__}")
        needs = self._setup is not None and needs_arguments(function)

        def launch() -> None:
            if isinstance(self._prepared, tuple) and needs is not False:
                settled(function(*self._prepared))
            else:
                settled(function(self._prepared) if needs else function())

        return self._guarded(launch)

    def raise_error(self) -> None:
        if self._error is not None:
            raise self._error
