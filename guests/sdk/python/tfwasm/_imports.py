"""Loads at build time the modules that functions import, so that the snapshot has them."""

import ast
import importlib
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import resolve_name

from ._files import LEFT_OUT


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
        if module not in LEFT_OUT and required.intersection(map(_canonical, distributions)):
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
