"""Makes imports inside functions work, although a running guest has no files."""

import ast
import importlib
import os
import re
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
    """Imports what the modules in the folder `project` name anywhere, and what that requires."""
    _preload_named(project)
    _preload_requirements()


def _preload_named(project: str) -> None:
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


def _preload_requirements() -> None:
    """A library may import its own dependencies late, and by a computed name."""
    loaded = {name for name in sys.modules if "." not in name} - sys.stdlib_module_names
    if not any(map(_is_installed, loaded)):
        return
    # Only now, since it adds much to the snapshot.
    from importlib import metadata

    owners = metadata.packages_distributions()
    pending = [owner for name in loaded for owner in owners.get(name, ())]
    required: set[str] = set()
    while pending:
        with suppress(metadata.PackageNotFoundError):
            for line in metadata.requires(pending.pop()) or ():
                name = _canonical(line)
                if "extra" not in line.partition(";")[2] and name not in required:
                    required.add(name)
                    pending.append(name)
    for module, distributions in owners.items():
        if module not in _LEFT_OUT and required.intersection(map(_canonical, distributions)):
            # It may be for another platform, and never be used.
            with suppress(Exception):
                importlib.import_module(module)


def _is_installed(name: str) -> bool:
    file = getattr(sys.modules[name], "__file__", None) or ""
    folder = os.path.dirname(file.removesuffix("/__init__.py"))
    return os.path.isdir(folder) and any(item.endswith(".dist-info") for item in os.listdir(folder))


def _canonical(requirement: str) -> str:
    """The name that starts a requirement, spelt as PEP 503 compares it."""
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()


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
