"""Converts between Python's values and the contract's flat lists of nodes."""

import builtins
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from wit_world.imports import types as wit

from ._bindings import Nodes, leaving, read
from ._schema import to_json
from ._values import UNKNOWN, Dynamic, Unknown, number_text, parse_number

# An instance ends with its call, so freeing these object by object would only waste fuel.
_never_freed: list[object] = []


def decode(nodes: Nodes) -> Any:
    def value_of(node: Any) -> object:
        match type(node):
            case builtins.list:
                return {
                    entry.start: item if type(item := nodes[entry.stop]) is str else value_of(item)
                    for entry in node
                }
            case builtins.str:
                return node
            case wit.Node_Sequence:
                return [value_of(nodes[child]) for child in node.value]
            case wit.Node_Number:
                return parse_number(node.value)
            case wit.Node_Boolean:
                return node.value
            case wit.Node_Typed:
                return Dynamic._of_json(node.value.type_json, value_of(nodes[node.value.child]))
            case wit.Node_Unknown:
                return UNKNOWN
            case wit.Node_Null:
                return None
            case other:
                raise TypeError(f"the SDK does not fit this componentize-py, which made a {other}")

    value = value_of(nodes[-1]) if nodes else None
    _never_freed.append((nodes, value))
    return value


def encode(value: object) -> Nodes:
    """What it gives can be read only once."""
    parts = _flatten(value)
    nodes = leaving(*parts)
    _never_freed.append((nodes, parts))
    return nodes


def _flatten(value: object) -> tuple[dict[int, wit.Node | int], list[str], list[str], list[int]]:
    others: dict[int, wit.Node | int] = {}
    texts: list[str] = []
    keys: list[Any] = []
    children: list[int] = []
    ancestors: set[int] = set()

    def add_all(parent: object, items: Sequence[Any]) -> Sequence[int]:
        # The cheapest way to learn that all are texts, which need no step each.
        try:
            is_ascii = "".join(items).isascii()
        except TypeError:
            pass
        else:
            if not is_ascii:
                _check(items)
            start = len(texts) + len(others)
            texts.extend(items)
            return range(start, start + len(items))
        if id(parent) in ancestors:
            raise ValueError("a returned value contains itself")
        ancestors.add(id(parent))
        indices = []
        for item in items:
            # An assignment works out its right side first, so the index follows the children's.
            if type(item) is dict:
                others[len(texts) + len(others)] = mapping(item, item)
            elif isinstance(item, str):
                if not item.isascii():
                    _check([item])
                texts.append(item)
            else:
                others[len(texts) + len(others)] = node_for(item)
            indices.append(len(texts) + len(others) - 1)
        ancestors.remove(id(parent))
        return indices

    def mapping(parent: object, pairs: dict[Any, Any]) -> int:
        children.extend(add_all(parent, [*pairs.values()]))
        keys.extend(pairs)
        return len(pairs)

    def node_for(item: object) -> wit.Node | int:
        match item:
            case None:
                return wit.Node_Null()
            case bool():
                return wit.Node_Boolean(item)
            case int() | float() | Decimal():
                return wit.Node_Number(number_text(item))
            case list() | tuple() | range():
                return wit.Node_Sequence([*add_all(item, item)])
            case set() | frozenset():
                # A set's own order changes from build to build.
                return node_for(_sorted(item))
            case Unknown():
                return wit.Node_Unknown()
            case Dynamic():
                type_json = item._unread_json() or to_json(item.type)
                return wit.Node_Typed(wit.TypedNode(type_json, *add_all(item, [item.value])))
            case Mapping():
                return mapping(item, {key: item[key] for key in item})
            case _:
                raise TypeError(
                    f"Terraform has no value for a {type(item).__name__}; "
                    "return a str, number, bool, list, dict or None"
                )

    add_all(None, [value])
    _check(keys)
    return others, texts, keys, children


def _sorted(items: set[Any] | frozenset[Any]) -> list[Any]:
    if all(isinstance(item, int | float | Decimal) for item in items):
        return sorted(items)
    return sorted(
        items, key=lambda it: it if isinstance(it, str) else repr(read(leaving(*_flatten(it))))
    )


def _check(texts: Sequence[Any]) -> None:
    """The bindings would trap on these faults. Only a key can be other than a string."""
    try:
        if not "".join(texts).isascii():
            for text in texts:
                str.encode(text)
    except UnicodeEncodeError:
        raise ValueError("a returned string holds a lone surrogate") from None
    except TypeError:
        kind = next(type(key) for key in texts if not isinstance(key, str))
        raise TypeError(f"a map's keys must be strings, and one is a {kind.__name__}") from None
