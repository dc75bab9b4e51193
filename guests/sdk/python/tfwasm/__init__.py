"""Write a tfwasm guest in Python.

A project's `main.py` has a `Guest` named `guest`, and registers functions with its decorators.
Keyword arguments mean what the keys of the contract's schema document mean.
"""

from ._context import Context, GuestError, Path
from ._guest import Guest
from ._resource import Breaks, Fits, ManagedResource, OldState, Plan, Resource, Verdict
from ._schema import Attribute, Block, Bounds, Nested, Parameter, SeedFrom
from ._stream import Stream
from ._values import UNKNOWN, Dynamic, Number, Type, Unknown, Values, is_known

__all__ = [
    "UNKNOWN",
    "Attribute",
    "Block",
    "Bounds",
    "Breaks",
    "Context",
    "Dynamic",
    "Fits",
    "Guest",
    "GuestError",
    "ManagedResource",
    "Nested",
    "Number",
    "OldState",
    "Parameter",
    "Path",
    "Plan",
    "Resource",
    "SeedFrom",
    "Stream",
    "Type",
    "Unknown",
    "Values",
    "Verdict",
    "is_known",
]
