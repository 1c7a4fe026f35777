"""Runs a student's file one statement at a time, so that what fails costs nothing else."""

from __future__ import annotations

import ast
import builtins
import os
import sys
import types
from typing import Any

from puzzlehall_console import console

PYTHON_2_NAMES = {"raw_input", "xrange"}


class StandIn:
    """Takes the place of what could not be loaded, allows everything, and notes that it was used."""

    def __init__(self, needs: dict[str, str]) -> None:
        self.__needs = needs

    def __used(self, *_arguments: object, **_named: object) -> StandIn:
        console.needs = console.needs or self.__needs
        return self

    __getattr__ = __call__ = __getitem__ = __setitem__ = __neg__ = __enter__ = __exit__ = __used
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __used
    __truediv__ = __floordiv__ = __mod__ = __lt__ = __le__ = __gt__ = __ge__ = __used

    def __index__(self) -> int:
        self.__used()
        return 0

    __len__ = __index__

    def __eq__(self, other: object) -> bool:
        return bool(self.__index__())

    def __iter__(self) -> Any:  # noqa: ANN401
        return iter(range(self.__index__()))

    def __mro_entries__(self, _bases: object) -> tuple[type]:
        return (object,)


def is_a_pause(statement: ast.stmt) -> bool:
    """Says whether this is an `input()` whose answer is unused, as in "Press Enter to start"."""
    call = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(call, ast.Call) and getattr(call.func, "id", "") == "input"


def prepare(tree: ast.Module) -> None:
    """Takes out the pauses, and counts a step in each loop and function."""
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Expr) and is_a_pause(node):
            node.value = ast.copy_location(ast.Constant(None), node)
        if isinstance(node, (ast.While, ast.For, ast.FunctionDef)):
            step = ast.Expr(ast.Call(ast.Name("__step__", ast.Load()), [], []))
            for part in ast.walk(step):
                ast.copy_location(part, node)
            has_docstring = isinstance(node, ast.FunctionDef) and ast.get_docstring(node)
            node.body.insert(1 if has_docstring else 0, step)


def names_bound(tree: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.split(".")[0])
        elif isinstance(node, ast.arg):
            names.add(node.arg)
    return names


def names_unbound(tree: ast.AST) -> set[str]:
    """Returns the names that are used but never set, except typos of case in the file's own."""
    own = {name.lower() for name in names_bound(tree)}
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    return {name for name in used if name.lower() not in own and not hasattr(builtins, name)}


def missing_module(error: BaseException) -> dict[str, str] | None:
    if isinstance(error, ModuleNotFoundError) and error.name:
        return {"module": error.name.split(".")[0]}
    return None


def prints_as_python_2(line: str) -> bool:
    keyword, rest = line.strip()[:5], line.strip()[5:]
    return keyword == "print" and rest[:1] in (" ", '"', "'") and rest.strip()[:1] not in "(="


class Source:
    def __init__(self, path: str) -> None:
        self.path = path
        self.problem: object = None
        self.statements: list[tuple[ast.stmt, types.CodeType]] = []
        with open(path, encoding="utf-8") as file:
            text = file.read()
        try:
            self.tree = ast.parse(text, path)
            if any(name in text for name in PYTHON_2_NAMES) and PYTHON_2_NAMES & names_unbound(
                self.tree
            ):
                self.problem = "python2"
            prepare(self.tree)
            flags = 0
            for statement in self.tree.body:
                code = compile(ast.Module([statement], []), path, "exec", flags, dont_inherit=True)
                # A `from __future__` holds for the rest of the file.
                flags |= code.co_flags
                self.statements.append((statement, code))
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            is_old = any(prints_as_python_2(line) for line in text.splitlines())
            self.problem = "python2" if is_old else {"syntax": self.describe(error)}

    def describe(self, error: BaseException) -> str:
        """Describes the error, with the last line of the student's own code that led to it."""
        folder = os.path.dirname(self.path)
        path, line, message = self.path, None, str(error)
        trace = error.__traceback__
        while trace:
            if trace.tb_frame.f_code.co_filename.startswith(folder):
                path, line = trace.tb_frame.f_code.co_filename, trace.tb_lineno
            trace = trace.tb_next
        if isinstance(error, SyntaxError):
            path, line, message = error.filename or path, error.lineno, error.msg
        place = f"{os.path.basename(path)}, line {line}: " if line else ""
        return f"{place}{type(error).__name__}: {message[:200]}"

    def may_be_from_a_test(self, error: BaseException) -> bool:
        """Says whether an assertion failed, or a call of one of the student's functions did."""
        trace = error.__traceback__
        while trace:
            code = trace.tb_frame.f_code
            if code.co_filename == self.path and not code.co_name.startswith("<"):
                return True
            trace = trace.tb_next
        return isinstance(error, AssertionError)

    def new_namespace(self) -> dict[str, Any]:
        module = sys.modules["__main__"] = types.ModuleType("__main__")
        module.__file__ = self.path
        return vars(module)

    def execute(self, index: int, namespace: dict[str, Any]) -> None:
        """Runs one statement. A missing module gets a stand-in, and any other failure is raised."""
        statement, code = self.statements[index]
        if isinstance(statement, ast.Import) and len(statement.names) > 1:
            for name in statement.names:
                single = ast.copy_location(ast.Import([name]), statement)
                self.execute_code(
                    single, compile(ast.Module([single], []), self.path, "exec"), namespace
                )
        else:
            self.execute_code(statement, code, namespace)

    def execute_code(
        self, statement: ast.stmt, code: types.CodeType, namespace: dict[str, Any]
    ) -> None:
        try:
            exec(code, namespace)
        except (ImportError, SyntaxError) as error:
            if not isinstance(statement, (ast.Import, ast.ImportFrom)):
                raise
            # A course's module that was handed in too may itself be Python 2.
            name = getattr(statement, "module", None) or statement.names[0].name
            self.stand_in(statement, namespace, missing_module(error) or {"module": name})

    def stand_in(
        self, statement: ast.stmt, namespace: dict[str, Any], needs: dict[str, str] | None
    ) -> None:
        """Gives a stand-in to each name that a statement would have set, had it finished."""
        names = names_bound(statement)
        if "*" in names:
            names = names_unbound(self.tree)
        for name in names:
            namespace.setdefault(name, StandIn(needs or {"name": name}))
