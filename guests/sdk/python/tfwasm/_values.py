"""Terraform's values as Python's.

| Terraform        | Arrives as                     | May also be returned as |
|------------------|--------------------------------|-------------------------|
| null             | `None`                         |                         |
| bool, string     | `bool`, `str`                  |                         |
| number           | `int` if whole, else `Decimal` | `float`                 |
| list, set, tuple | `list`                         | `tuple`, `range`, `set` |
| map, object      | `dict`                         | any mapping             |
| dynamic          | `Dynamic`                      | the bare value          |
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from typing import TYPE_CHECKING, Any, Final, Literal, NoReturn, Self

type Number = int | Decimal | float

type Values = dict[str, Any]
"""Attributes by name."""

type Type = (
    Literal["string", "number", "bool", "dynamic"]
    | tuple[
        Literal["list", "set", "map", "object", "tuple"], Type | Mapping[str, Type] | Sequence[Type]
    ]
)
"""A type in Terraform's JSON form, such as `("list", "string")` or `("object", {"on": "bool"})`."""


class Unknown(Enum):
    """A value that is not known until apply. Test for it with `is UNKNOWN`."""

    UNKNOWN = "unknown"

    # Either answer would plan a result that apply then contradicts.
    def __bool__(self) -> NoReturn:
        raise TypeError("an unknown value is neither true nor false; test it with is_known first")

    def __str__(self) -> NoReturn:
        raise TypeError("an unknown value has no text yet; test it with is_known first")

    def __repr__(self) -> str:
        return "UNKNOWN"


UNKNOWN: Final = Unknown.UNKNOWN


@dataclass(frozen=True)
class Dynamic:
    """A value with its exact type, where the schema says `dynamic`."""

    type: Type
    value: Any

    @classmethod
    def _of_json(cls, type_json: str, value: Any) -> Self:
        """Parses the type on first use, since it can be as large as the value."""
        dynamic = cls.__new__(cls)
        vars(dynamic).update(_json=type_json, value=value)
        return dynamic

    def _unread_json(self) -> str | None:
        return vars(self).get("_json")

    # A checker would let every misspelt attribute pass.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Type:
            if name == "type" and (text := self._unread_json()):
                vars(self)["type"] = _type(json.loads(text))
                del vars(self)["_json"]
            return object.__getattribute__(self, name)


def _type(parsed: Any) -> Any:
    match parsed:
        case ["object", attributes, *_]:
            return ("object", {name: _type(item) for name, item in attributes.items()})
        case ["tuple", elements]:
            return ("tuple", [_type(item) for item in elements])
        case [collection, element]:
            return (collection, _type(element))
        case _:
            return parsed


def is_known(value: object) -> bool:
    """Whether the value is free of unknowns at every depth."""
    match value:
        case Dynamic():
            return is_known(value.value)
        case Mapping():
            return all(map(is_known, value.values()))
        case list() | tuple() | set() | frozenset():
            return all(map(is_known, value))
        case _:
            return value is not UNKNOWN


def number_text(number: Number) -> str:
    if type(number) is int and number.bit_length() <= 64:
        return str(number)
    # `Decimal` has no limit on digits, as `str(int)` has. A float means its shortest spelling.
    exact = Decimal(float.__repr__(number) if isinstance(number, float) else number)
    if exact.is_nan():
        raise ValueError("Terraform has no NaN")
    if exact.is_infinite():
        return "-inf" if exact < 0 else "inf"
    return str(exact).lower()


def parse_number(text: str) -> int | Decimal:
    if len(text) <= 20 and text.isdecimal():
        return int(text)
    exact = Decimal(text)
    return int(exact) if exact.is_finite() and exact == exact.to_integral_value() else exact
