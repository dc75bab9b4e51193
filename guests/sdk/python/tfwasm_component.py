"""The module that componentize-py runs, at build time. It loads the project's `main.py`."""

import gc
import importlib
import importlib.util
import os
import sys

from tfwasm import Guest, _bindings, _entropy, _files, _imports, _stdlib
from tfwasm._exports import Exports, warm_up


def _load() -> Exports:
    sys.dont_write_bytecode = True
    sys.set_int_max_str_digits(0)
    spec = importlib.util.find_spec("main")
    if spec is None or spec.origin is None:
        raise RuntimeError("The project has no main.py.")
    project = os.path.dirname(spec.origin) + "/"

    _bindings.install()
    _files.install()
    _stdlib.install()
    with _entropy.watching(project):
        guest = getattr(importlib.import_module("main"), "guest", None)
        _imports.preload(project)
    if not isinstance(guest, Guest):
        raise RuntimeError('main.py must set `guest = tfwasm.Guest("NAME", version="0.1.0")`.')
    _stdlib.load_zones()
    _files.keep_libraries(project)
    return Exports(guest, on_call=_begin_call)


def _begin_call() -> None:
    # What has arrived holds no garbage, so the collector starts only now, and never visits it.
    gc.freeze()
    if _collects:
        gc.enable()
    _entropy.reseed()


_exports = _load()
_collects = gc.isenabled()
# A call pays for each page of the snapshot that it writes to, and the collector writes to every
# object that it visits.
gc.collect()
warm_up(on_call=_begin_call)
gc.freeze()
gc.disable()


def _instance() -> Exports:
    return _exports


# componentize-py calls the name of each interface to get the object that implements it.
Schema = Resources = Importing = Upgrading = Spelling = Functions = _instance
