"""Keeps randomness out of the snapshot.

Modules run once, at build time, and every call starts from a snapshot of their memory. A value
drawn then would be one constant for all resources, and another constant after the next build.
"""

import os
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

# The generators that took their state from the system, starting with the one behind `random.*`.
_generators: list[object] = [random.random.__self__]  # type: ignore[attr-defined]


@contextmanager
def watching(project: str) -> Iterator[None]:
    """Notes new generators, and fails if a module in the folder `project` draws a value."""
    draws: list[str] = []

    def watch(frame: FrameType, event: str, callee: Any) -> None:
        if event == "call" and frame.f_code is random.Random.seed.__code__:
            generator = frame.f_locals["self"]
            _generators[:] = [other for other in _generators if other is not generator]
            if frame.f_locals["a"] is None:
                _generators.append(generator)
        elif event == "c_call" and _draws(callee):
            while frame.f_code.co_name != "<module>" and frame.f_back:
                frame = frame.f_back
            if frame.f_code.co_filename.startswith(project):
                file = frame.f_code.co_filename.removeprefix(project)
                draws.append(f"{file}, line {frame.f_lineno}")

    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(None)
    if draws:
        raise RuntimeError(
            f"{draws[0]} draws a random value on import. It would be built into the guest, and be "
            "the same for every resource. Draw it inside the resource's function."
        )


def _draws(callee: Any) -> bool:
    return callee is os.urandom or (
        callee.__name__ in ("random", "getrandbits") and callee.__self__ in _generators
    )


def reseed() -> None:
    """The host answers `os.urandom` from the call's seed."""
    for generator in _generators:
        if isinstance(generator, random.Random):
            generator.seed(int.from_bytes(os.urandom(32)))
