"""Keeps the files of libraries in the snapshot, since a running guest has no file system.

Libraries import late, read their own data and list their own folders. All of that goes through a
few functions of `os` and `io`, which here fall back on a read-only copy in memory.
"""

import errno
import functools
import io
import os
import stat
import sys
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO, Any, Self

# Large parts of the standard library, and of packages, that have no use in a sandbox.
LEFT_OUT = {
    *("__pycache__", "_pyrepl", "asyncio", "concurrent", "curses", "ensurepip", "idlelib"),
    *("multiprocessing", "pydoc_data", "test", "tests", "tkinter", "turtle", "unittest", "venv"),
}
_MISSING = (
    "No such file. A guest can read the project's files at the top of a module that an `import` "
    "statement names, and elsewhere only those of installed packages"
)

# By path: a file's compressed bytes, or the names in a folder.
_kept: dict[str, bytes | list[str]] = {}


def keep(path: str, content: bytes) -> None:
    _enter(path, zlib.compress(content))


def _enter[T: (bytes, list[str])](path: str, item: T) -> T:
    folder, name = os.path.split(path)
    if name and path not in _kept:
        _enter(folder, list[str]()).append(name)
    return _kept.setdefault(path, item)  # type: ignore[return-value]


def keep_libraries(project: str) -> None:
    """Keeps the standard library's modules that are not loaded yet, and each loaded package.

    It leaves out the files in the folder `project`, which nobody asked to publish.
    """
    loaded = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    library = os.path.dirname(functools.__file__)
    keep_folder(library, lambda path: path.endswith(".py") and path not in loaded)
    for name, module in list(sys.modules.items()):
        if "." not in name and name not in sys.stdlib_module_names and name != __package__:
            for folder in getattr(module, "__path__", ()):
                if not folder.startswith(project):
                    keep_folder(folder, lambda path: not path.endswith((".pyc", ".pyi", ".so")))


def keep_folder(folder: str, wanted: Callable[[str], bool]) -> list[str]:
    """Keeps the wanted files at any depth, and gives their paths."""
    paths = []
    for entry in os.scandir(folder):
        if entry.name.removesuffix(".py") in LEFT_OUT or entry.name == "site-packages":
            continue
        if entry.is_dir():
            paths += keep_folder(entry.path, wanted)
        elif wanted(entry.path):
            paths.append(entry.path)
            if entry.path not in _kept:
                with open(entry.path, "rb") as file:
                    keep(entry.path, file.read())
    return paths


def _find(path: str) -> bytes | list[str]:
    if (item := _kept.get(os.path.normpath(path))) is None:
        raise FileNotFoundError(errno.ENOENT, _MISSING, path)
    return item


def _open(
    path: str,
    mode: str = "r",
    buffering: int = -1,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
    *_: object,
    **__: object,
) -> IO[Any]:
    if set(mode) - set("rbt"):
        raise OSError(errno.EROFS, "A guest cannot write files; use io.BytesIO", path)
    if isinstance(packed := _find(path), list):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), path)
    file = io.BytesIO(zlib.decompress(packed))
    file.name = path
    return file if "b" in mode else io.TextIOWrapper(file, encoding or "utf-8", errors, newline)


def _stat(path: str, **_: object) -> os.stat_result:
    item = _find(path)
    if isinstance(item, list):
        mode, size = stat.S_IFDIR | 0o555, 0
    else:
        mode, size = stat.S_IFREG | 0o444, len(zlib.decompress(item))
    inode = zlib.crc32(os.fsencode(os.path.normpath(path)))
    return os.stat_result((mode, inode, 0, 1, 0, 0, size, 0, 0, 0))


def _listdir(path: str) -> list[str]:
    if isinstance(names := _find(path), bytes):
        raise NotADirectoryError(errno.ENOTDIR, os.strerror(errno.ENOTDIR), path)
    return sorted(names)


@dataclass(frozen=True)
class _Entry:
    """Stands in for `os.DirEntry`."""

    name: str
    path: str

    def __fspath__(self) -> str:
        return self.path

    def stat(self, **_: object) -> os.stat_result:
        return _stat(self.path)

    def is_dir(self, **_: object) -> bool:
        return isinstance(_find(self.path), list)

    def is_file(self, **_: object) -> bool:
        return not self.is_dir()

    def is_symlink(self) -> bool:
        return False

    is_junction = is_symlink


class _Scan(Iterator[_Entry]):
    """Stands in for what `os.scandir` gives."""

    def __init__(self, path: str) -> None:
        self._entries = (_Entry(name, os.path.join(path, name)) for name in _listdir(path))

    def __next__(self) -> _Entry:
        return next(self._entries)

    def __enter__(self) -> Self:
        return self

    def close(self, *_: object) -> None:
        self._entries.close()

    __exit__ = close


def install() -> None:
    """Call it before libraries load, since some hold on to these functions."""
    fallbacks: list[tuple[tuple[str, ...], str, Callable[..., Any]]] = [
        (("builtins", "io", "_io"), "open", _open),
        (("_io", "io"), "open_code", lambda path: _open(path, "rb")),
        (("posix", "os"), "stat", _stat),
        (("posix", "os"), "lstat", _stat),
        (("posix", "os"), "listdir", _listdir),
        (("posix", "os"), "scandir", _Scan),
    ]
    for modules, name, kept in fallbacks:
        either = _or_kept(getattr(sys.modules[modules[0]], name), kept)
        for module in modules:
            setattr(sys.modules[module], name, either)


def _or_kept(real: Callable[..., Any], kept: Callable[..., Any]) -> Callable[..., Any]:
    # As with a built-in function, a class that holds it must not make it a method.
    @staticmethod  # type: ignore[misc]
    @functools.wraps(real)
    def either(*arguments: Any, **options: Any) -> Any:
        try:
            return real(*arguments, **options)
        except FileNotFoundError:
            if not arguments:
                raise
        return kept(os.fsdecode(arguments[0]), *arguments[1:], **options)

    return either
