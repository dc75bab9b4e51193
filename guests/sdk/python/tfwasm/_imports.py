"""Makes imports inside functions work, although a running guest has no files."""

import ast
import importlib
import os
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec
from importlib.util import resolve_name
from types import ModuleType

# Large parts of the standard library that have no use in a sandbox.
_LEFT_OUT = {
    *("__pycache__", "_pyrepl", "asyncio", "concurrent", "curses", "ensurepip", "idlelib"),
    *("multiprocessing", "pydoc_data", "test", "tests", "tkinter", "turtle", "unittest", "venv"),
}


def preload(project: str) -> None:
    """Imports whatever the modules in the folder `project` name, wherever they name it."""
    seen: set[str] = set()
    while fresh := [
        (file, module)
        for module in list(sys.modules.values())
        if (file := getattr(module, "__file__", None) or "").startswith(project)
        and file.endswith(".py")
        and file not in seen
    ]:
        for file, module in fresh:
            seen.add(file)
            for name in _named_in(file):
                # The code may expect this import to fail, or never reach it.
                with suppress(ImportError):
                    importlib.import_module(resolve_name(name, module.__package__))


def _named_in(file: str) -> Iterator[str]:
    with open(file, "rb") as source:
        tree = ast.parse(source.read())
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parent = "." * node.level + (node.module or "")
            yield parent
            yield from (f"{parent}{'.' if node.module else ''}{a.name}" for a in node.names)


class Archive:
    """Serves, from memory, the modules that libraries import late, as `strptime` and codecs do.

    It holds the standard library and the rest of each loaded package. It leaves out the project's
    other files, which nobody asked to publish.
    """

    def __init__(self, project: str) -> None:
        self._sources: dict[str, tuple[str, bytes]] = {}
        self._add(os.path.dirname(ast.__file__), "")
        for name, module in list(sys.modules.items()):
            if "." not in name and name not in sys.stdlib_module_names:
                for folder in getattr(module, "__path__", ()):
                    if not folder.startswith(project):
                        self._add(folder, f"{name}.")

    def _add(self, folder: str, prefix: str) -> None:
        for entry in os.scandir(folder):
            stem = entry.name.removesuffix(".py")
            if stem in _LEFT_OUT or not stem.isidentifier():
                continue
            name = prefix.removesuffix(".") if stem == "__init__" else prefix + stem
            if entry.is_dir():
                self._add(entry.path, f"{name}.")
            elif entry.name.endswith(".py") and name not in sys.modules:
                with open(entry.path, "rb") as source:
                    self._sources[name] = (entry.path, zlib.compress(source.read()))

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in self._sources:
            return None
        file, _ = self._sources[name]
        is_package = file.endswith("/__init__.py")
        return ModuleSpec(name, self, origin=file, is_package=is_package)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        module.__file__, packed = self._sources[module.__name__]
        exec(compile(zlib.decompress(packed), module.__file__, "exec"), vars(module))
