"""Loads a student's file, calls what the marker asks for, and reports. It knows no rubric.

`serve FILE` answers lines of JSON. `run FILE` runs the file as it is, with its dice seeded.
"""

from __future__ import annotations

import ast
import copy
import json
import os
import sys
import threading
import types
from typing import Any, Callable, Dict

from puzzlehall_console import Halt, console, install, seed
from puzzlehall_source import Source, StandIn, missing_module

Message = Dict[str, Any]

# A game that plays by itself calls itself once for each move.
MAX_DEPTH = 20_000
STACK_BYTES = 255 << 20
MAX_ITEMS = 100
CLASS = "EightPuzzle"


def json_value(value: Any, depth: int = 0) -> object:  # noqa: ANN401
    """Converts a value to one that JSON can hold."""
    if type(value).__module__ == "numpy":
        value = value.tolist()
    if (
        value is None
        or isinstance(value, bool)
        or (isinstance(value, (int, float)) and abs(value) < 1e15)
    ):
        return value
    if isinstance(value, (list, tuple)) and depth < 2:
        return [json_value(item, depth + 1) for item in value[:MAX_ITEMS]]
    return repr(value)[:MAX_ITEMS]


def takes_arguments(function: types.FunctionType, count: int) -> bool:
    code = function.__code__
    has_rest = code.co_flags & 4
    fewest = code.co_argcount - len(function.__defaults__ or ())
    return fewest <= count and (count <= code.co_argcount or bool(has_rest))


def cells_of(puzzle: Any) -> list[Any]:  # noqa: ANN401
    return [cell for row in puzzle.puzzle for cell in row]


def tile(cell: object) -> int:
    text = str(cell).strip()
    return int(text) if text in list("12345678") else 0


class Runner:
    def __init__(self, source: Source, send: Callable[[object], None]) -> None:
        self.source = source
        self.send = send
        self.namespace: dict[str, Any] = {}
        self.definitions: dict[str, list[Any]] = {}

    def load(self, request: Message) -> None:
        """Keeps every definition of the wanted functions, and leaves the last of each in place."""
        self.namespace = self.source.new_namespace()
        self.definitions = {name: [] for name in request["functions"]}
        seed(0)
        for index, (statement, _) in enumerate(self.source.statements):
            self.send({"statement": [index, isinstance(statement, (ast.Import, ast.ImportFrom))]})
            console.begin([], request["steps"])
            try:
                if index in request["skip"]:
                    raise Halt()
                self.source.execute(index, self.namespace)
            except BaseException as error:
                self.source.stand_in(statement, self.namespace, missing_module(error))
            for name, found in self.definitions.items():
                value = self.namespace.get(name)
                is_plain = isinstance(value, types.FunctionType)
                count = request["functions"][name]
                fits = takes_arguments(value, count) if is_plain else callable(value)  # type: ignore[arg-type]
                if fits and not isinstance(value, StandIn) and value not in found:
                    found.append(value)
        self.namespace.update(
            {name: found[-1] for name, found in self.definitions.items() if found}
        )
        kinds = (types.FunctionType, type)
        own = [name for name, it in self.namespace.items() if isinstance(it, kinds)]
        counts = {name: len(found) for name, found in self.definitions.items()}
        self.send({"loaded": {"definitions": counts, "names": own}})

    def perform(self, task: Message) -> Message:
        console.begin(task["lines"], task["steps"])
        console.forced_draw = task["draw"]
        console.is_muted = task["is_muted"]
        seed(task["seed"])
        outcome: Message = {"values": [], "watched": [], "ending": "left"}
        kept = dict(self.namespace)
        try:
            self.intercept(task, outcome["watched"])
            [(action, details)] = task["action"].items()
            getattr(self, action)(details, task, outcome["values"])
        except (Halt, SystemExit):
            pass
        except MemoryError:
            outcome["ending"] = "out-of-memory"
        except BaseException as error:
            console.needs = console.needs or missing_module(error)
            outcome["ending"] = {"crashed": self.source.describe(error)}
        self.namespace.update(kept)
        outcome["ending"] = console.halted or outcome["ending"]
        printed = ["".join(parts).encode(errors="replace").decode() for parts in console.printed]
        return {**outcome, "printed": printed, "needs": console.needs, "draws": console.draws}

    def intercept(self, task: Message, watched: list[object]) -> None:
        """Notes the calls of one function, and answers them from a script if there is one."""
        if not task["watch"]:
            return
        name, script = task["watch"]["function"], task["watch"]["answers"]
        original = self.namespace.get(name)

        def watch(*arguments: object, **named: object) -> object:
            watched.append(json_value([*arguments, *named.values()][-1]))
            if script is None and original:
                return original(*arguments, **named)
            if len(watched) > len(script):
                raise console.halt("looped")
            return list(script[len(watched) - 1])

        self.namespace[name] = watch

    def call(self, details: Message, task: Message, values: list[object]) -> None:
        function = self.definitions[details["function"]][-1 - details["earlier"]]
        self.correct_class(self.namespace, task["goals"])
        for arguments in details["arguments"]:
            console.steps = task["steps"]
            values.append(
                json_value(function(*(map(tuple, arguments) if details["tuples"] else arguments)))
            )

    def run(self, _details: Message, task: Message, _values: list[object]) -> None:
        """Runs the whole file, and goes on after a crash before any input, which may be a test's."""
        namespace = self.source.new_namespace()
        failure = None
        corrected = None
        for index, (statement, _) in enumerate(self.source.statements):
            try:
                self.source.execute(index, namespace)
            except Exception as error:
                if len(console.printed) > 1 or isinstance(error, MemoryError):
                    raise
                if not (missing_module(error) or self.source.may_be_from_a_test(error)):
                    raise failure or error from None
                failure = failure or error
                self.source.stand_in(statement, namespace, missing_module(error))
            if namespace.get(CLASS) is not corrected:
                self.correct_class(namespace, task["goals"])
                corrected = namespace[CLASS]
        if failure and len(console.printed) == 1:
            raise failure

    def correct_class(self, namespace: dict[str, Any], goals: list[list[int]] | None) -> None:
        """Makes the puzzle solved on exactly these boards, and its constructor silent."""
        if not goals:
            return
        original = namespace[CLASS]

        def construct(puzzle: object, *arguments: object) -> None:
            console.is_muted = True
            original.__init__(puzzle, *arguments)
            console.is_muted = False

        def is_solved(puzzle: object) -> bool:
            try:
                # The student's own test may be what prints the winning line.
                original.is_puzzle_solved(puzzle)
            except Exception:
                pass
            return [tile(cell) for cell in cells_of(puzzle)] in goals

        namespace[CLASS] = type(
            CLASS, (original,), {"__init__": construct, "is_puzzle_solved": is_solved}
        )

    def method(self, details: Message, _task: Message, values: list[object]) -> None:
        """Reports the results, and last the object as it then stands, even if a call fails."""
        console.is_muted = True
        puzzle = self.namespace[CLASS]()
        for name in ["puzzle_1", "puzzle_2"]:
            getattr(puzzle, name, lambda: None)()
        if details["cells"]:
            own = {tile(cell): cell for cell in cells_of(puzzle)}
            puzzle.puzzle = copy.deepcopy(puzzle.puzzle)
            for index, number in enumerate(details["cells"]):
                puzzle.puzzle[index // 3][index % 3] = own[number]
            puzzle.blank_x, puzzle.blank_y = divmod(details["cells"].index(0), 3)
        console.is_muted = False
        state: Message = {"results": []}
        values.append(state)
        try:
            for _ in range(details["times"]):
                result = getattr(puzzle, details["name"])()
                state["results"].append(json_value(result))
                if details["truth"]:
                    state["truth"] = bool(result)
                if details["until_read"] and len(console.printed) > details["until_read"]:
                    break
        finally:
            state["cells"] = [tile(cell) for cell in cells_of(puzzle)][:MAX_ITEMS]
            state["fields"] = {name: json_value(value) for name, value in vars(puzzle).items()}


def serve(path: str) -> None:
    # The student's code gets nothing on the descriptors that it knows.
    requests = os.fdopen(os.dup(0), encoding="utf-8")
    answers = os.fdopen(os.dup(1), "w", encoding="utf-8")
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)

    def send(message: object) -> None:
        print(json.dumps(message), file=answers, flush=True)

    sys.setrecursionlimit(MAX_DEPTH)
    runner = Runner(Source(path), send)
    send({"compiled": runner.source.problem})
    install()
    for line in requests:
        request = json.loads(line)
        if "load" in request:
            runner.load(request["load"])
        for task in request.get("perform", []):
            send({"done": runner.perform(task)})


def main() -> None:
    _, mode, path = sys.argv
    sys.argv = [path]
    # The student's folder comes last, so that a random.py there does not hide Python's own.
    sys.path.append(os.path.dirname(path))
    if mode == "run":
        import runpy

        seed(int(os.environ.get("PUZZLEHALL_SEED", "0")))
        runpy.run_path(path, run_name="__main__")
    else:
        threading.stack_size(STACK_BYTES)
        threading.Thread(target=serve, args=[path]).start()


if __name__ == "__main__":
    main()
