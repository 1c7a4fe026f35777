"""Stands in for the keyboard, the screen, the clock and the dice, and counts a program's steps."""

from __future__ import annotations

import builtins
import io
import os
import random
import sys
import time
from typing import Any, Callable

MAX_PRINTED = 256 * 1024


class Halt(BaseException):
    """Ends a task. A bare `except` may catch it, so the next step raises it again."""


class Console(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self) -> None:
        self.begin([], 0)

    def begin(self, lines: list[str], steps: int) -> None:
        self.lines = iter(lines)
        self.steps = steps
        # What was printed before the first line was read, and then after each.
        self.printed: list[list[str]] = [[]]
        self.room = MAX_PRINTED
        self.is_muted = False
        self.halted: str | None = None
        # What the task used that could not be loaded.
        self.needs: dict[str, str] | None = None
        self.forced_draw: int | None = None
        self.draws = 0

    def halt(self, reason: str) -> Halt:
        self.halted = self.halted or reason
        self.steps = 0
        return Halt()

    def step(self) -> None:
        self.steps -= 1
        if self.steps < 0:
            raise self.halt("looped")

    def write(self, text: str) -> int:
        if not self.is_muted and not self.halted:
            self.printed[-1].append(text[: self.room])
            self.room -= len(text)
            if self.room < 0:
                raise self.halt("flooded")
        return len(text)

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        line = None if self.halted else next(self.lines, None)
        if line is None:
            raise self.halt("asked")
        self.printed.append([])
        return line + "\n"

    def read(self, size: int | None = -1) -> str:
        return self.readline()

    def input(self, prompt: object = "") -> str:
        self.write(str(prompt))
        return self.readline()[:-1]

    def reconfigure(self, **_settings: object) -> None:
        pass

    def intercept_draws(self, draw: Callable[..., Any]) -> Callable[..., Any]:
        def forced_or_drawn(*arguments: Any, **named: Any) -> Any:  # noqa: ANN401
            self.draws += 1
            forced, self.forced_draw = self.forced_draw, None
            return draw(*arguments, **named) if forced is None else forced

        return forced_or_drawn


console = Console()
seed_python = random.seed


def seed(number: int) -> None:
    seed_python(number)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(number)


def do_nothing(*_arguments: object, **_named: object) -> int:
    return 0


def install() -> None:
    sys.stdin = sys.stdout = console
    sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    vars(builtins).update(input=console.input, __step__=console.step)
    for module, name in [
        (time, "sleep"),
        (sys, "setrecursionlimit"),
        (os, "system"),
        (random, "seed"),
    ]:
        setattr(module, name, do_nothing)
    for name in ["choice", "randint", "randrange"]:
        setattr(random, name, console.intercept_draws(getattr(random, name)))
    # These would open a window, or fail for want of a screen. Importing them now fails alike everywhere.
    for name in ["turtle", "tkinter", "pygame"]:
        sys.modules[name] = None  # type: ignore[assignment]
