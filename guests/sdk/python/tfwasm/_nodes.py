"""Converts between Python's values and the contract's flat lists of nodes."""

import json
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from wit_world.imports import types as wit

from ._schema import to_json
from ._values import UNKNOWN, Dynamic, Unknown, number_text, parse_number


def decode(nodes: list[wit.Node]) -> Any:
    values: list[Any] = []
    for node in nodes:
        values.append(_decode_node(node, values))
    return values[-1] if values else None


def _decode_node(node: wit.Node, earlier: list[Any]) -> object:
    match node:
        case wit.Node_Text() | wit.Node_Boolean():
            return node.value
        case wit.Node_Number():
            return parse_number(node.value)
        case wit.Node_Sequence():
            return [earlier[child] for child in node.value]
        case wit.Node_Mapping():
            return {entry.key: earlier[entry.child] for entry in node.value}
        case wit.Node_Typed():
            return Dynamic(_type(json.loads(node.value.type_json)), earlier[node.value.child])
        case wit.Node_Unknown():
            return UNKNOWN
        case wit.Node_Null():
            return None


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


def encode(value: object) -> list[wit.Node]:
    nodes: list[wit.Node] = []
    ancestors: set[int] = set()

    def add(item: object) -> int:
        if id(item) in ancestors:
            raise ValueError("a returned value contains itself")
        ancestors.add(id(item))
        nodes.append(node_for(item))
        ancestors.remove(id(item))
        return len(nodes) - 1

    def node_for(item: object) -> wit.Node:
        match item:
            case None:
                return wit.Node_Null()
            case Unknown():
                return wit.Node_Unknown()
            case bool():
                return wit.Node_Boolean(item)
            case str():
                return wit.Node_Text(_text(item))
            case int() | float() | Decimal():
                return wit.Node_Number(number_text(item))
            case Dynamic():
                return wit.Node_Typed(wit.TypedNode(to_json(item.type), add(item.value)))
            case Mapping():
                return wit.Node_Mapping([wit.Entry(_text(key), add(item[key])) for key in item])
            case list() | tuple() | range():
                return wit.Node_Sequence([add(element) for element in item])
            case set() | frozenset():
                # A set's own order changes from build to build.
                return node_for(_sorted(item))
            case _:
                raise TypeError(
                    f"Terraform has no value for a {type(item).__name__}; "
                    "return a str, number, bool, list, dict or None"
                )

    add(value)
    return nodes


def _sorted(items: set[Any] | frozenset[Any]) -> list[Any]:
    if all(isinstance(item, int | float | Decimal) for item in items):
        return sorted(items)
    return sorted(items, key=lambda item: item if isinstance(item, str) else repr(encode(item)))


def _text(text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"a map's keys must be strings, and one is a {type(text).__name__}")
    try:
        return text.encode().decode()
    except UnicodeEncodeError:
        raise ValueError("a returned string holds a lone surrogate") from None
