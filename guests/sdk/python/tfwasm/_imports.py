"""Puts in the snapshot what a call may import, since a running guest has no file system."""

import ast
import importlib
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import resolve_name

from . import _files
from ._files import LEFT_OUT


def preload(project: str) -> None:
    """Imports what the modules in the folder `project` name anywhere, and what that requires."""
    _preload_named(project)
    _preload_requirements()


def _preload_named(project: str) -> None:
    seen: set[str] = set()
    by_name = False
    while fresh := [item for item in _sources(project, by_name).items() if item[0] not in seen]:
        for file, has_run in fresh:
            seen.add(file)
            package = os.path.dirname(file.removeprefix(project)).replace("/", ".")
            # The code may expect an import to fail, or never reach it. A module that has not
            # run may never do so, and then none of its faults matters.
            faults = ImportError if has_run else Exception
            nodes: list[ast.AST] = []
            with suppress(faults), open(file, "rb") as source:
                nodes += ast.walk(ast.parse(source.read()))
            by_name = by_name or any(map(_imports_by_name, nodes))
            for name in _named_in(nodes):
                with suppress(faults):
                    target = resolve_name(name, package)
                    # Its siblings are kept too, and running them early could have effects.
                    if has_run or target.partition(".")[0] != package.partition(".")[0]:
                        importlib.import_module(target)


def _sources(project: str, whole_packages: bool) -> dict[str, bool]:
    """The project's modules that a call can reach, by file, and whether each has run.

    Only an import by name reaches the rest of a package, so no other guest publishes that.
    """
    sources: dict[str, bool] = {}
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__file__", None) or ""
        if file.startswith(project) and file.endswith(".py"):
            sources[file] = True
        if whole_packages and "." not in name:
            for folder in getattr(module, "__path__", ()):
                if folder.startswith(project):
                    kept = _files.keep_folder(folder, lambda path: path.endswith(".py"))
                    sources = dict.fromkeys(kept, False) | sources
    return sources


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
        if module not in LEFT_OUT and required.intersection(map(_canonical, distributions)):
            # It may be for another platform, and never be used.
            with suppress(Exception):
                importlib.import_module(module)
    _keep_metadata({_canonical(owner) for name in sys.modules for owner in owners.get(name, ())})


def _keep_metadata(distributions: set[str]) -> None:
    """For `importlib.metadata`. Other files there can name folders of the author's machine."""
    for parent in filter(os.path.isdir, sys.path):
        for name in os.listdir(parent):
            if name.endswith(".dist-info") and _canonical(name.partition("-")[0]) in distributions:
                _files.keep_folder(f"{parent}/{name}", lambda path: path.endswith("/METADATA"))


def _is_installed(name: str) -> bool:
    file = getattr(sys.modules[name], "__file__", None) or ""
    folder = os.path.dirname(file.removesuffix("/__init__.py"))
    return os.path.isdir(folder) and any(item.endswith(".dist-info") for item in os.listdir(folder))


def _canonical(requirement: str) -> str:
    """The name that starts a requirement, spelt as PEP 503 compares it."""
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()


def _imports_by_name(node: ast.AST) -> bool:
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name) | ast.alias(name=name):
            return name in ("import_module", "__import__")
        case _:
            return False


def _named_in(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parent = "." * node.level + (node.module or "")
            yield parent
            yield from (f"{parent}{'.' if node.module else ''}{a.name}" for a in node.names)
        elif isinstance(node, ast.Call) and _imports_by_name(node.func):
            # The package with which a text starts, as in `f"plugins.{name}"`.
            for argument in (*node.args, *(keyword.value for keyword in node.keywords)):
                yield from re.findall(r"^f?'(\w+)[.']", ast.unparse(argument))
