"""Spares componentize-py's bindings an object for each text, mapping and entry.

The bindings look their classes up by name once the app is loaded. They call a class to make what
arrives. Of what leaves, they go by a node's class, and read each field once, node after node.
So one queue can stand for all the nodes of its kind.
"""

from collections import deque
from typing import Any, NewType

from wit_world.imports import types as wit
from wit_world.imports.types import Entry, Node_Mapping, Node_Text

type Nodes = list[Any]
"""A value in which texts, mappings and entries are as this module has them."""


def install() -> None:
    """A text then arrives as a `str`, and a mapping as a `list` of `slice(key, child)`.

    No other pair is as cheap to make from two arguments.
    """
    vars(wit).update(Node_Text=_Texts, Node_Mapping=_Mappings, Entry=slice)


class _ArrivesBare(type):
    """Calling such a class gives its argument back, with no step of the interpreter."""

    __call__: Any = NewType.__call__


class _Texts(deque[str], metaclass=_ArrivesBare):
    value = property(deque.popleft)


class _Entries(deque[Any]):
    """Holds the keys, and then the children in reverse."""

    key = property(deque.popleft)
    child = property(deque.pop)


class _Mappings(deque[list[_Entries]], metaclass=_ArrivesBare):
    value = property(deque.popleft)


def leaving(
    others: dict[int, wit.Node | int], texts: list[str], keys: list[str], children: list[int]
) -> Nodes:
    """A value for the bindings to read, once. Each argument is in the order of the nodes.

    `others` has the nodes that are not texts, by index. A mapping is its number of entries.
    """
    text, mapping = deque.__new__(_Texts), deque.__new__(_Mappings)
    text.extend(texts)
    entry = _Entries(keys)
    entry.extend(reversed(children))
    nodes: Nodes = [text] * (len(texts) + len(others))
    by_size: dict[int, list[_Entries]] = {}
    for index, node in others.items():
        if type(node) is int:
            if node not in by_size:
                by_size[node] = [entry] * node
            mapping.append(by_size[node])
            nodes[index] = mapping
        else:
            nodes[index] = node
    return nodes


def read(nodes: Nodes) -> list[wit.Node]:
    """Uses up a value that leaves, as the bindings do, and gives it in their own classes."""

    text = str.__str__  # Of a subclass, only the characters leave.

    def plain(node: Any) -> Any:
        match node:
            case _Texts():
                return Node_Text(text(node.value))
            case _Mappings():
                return Node_Mapping([Entry(text(it.key), it.child) for it in node.value])
            case _:
                return node

    return list(map(plain, nodes))


def arrived(nodes: Nodes) -> Nodes:
    """Uses up a value that leaves, and gives it as it would arrive."""

    def bare(node: wit.Node) -> object:
        match node:
            case Node_Text(text):
                return text
            case Node_Mapping(entries):
                return [slice(entry.key, entry.child) for entry in entries]
            case _:
                return node

    return list(map(bare, read(nodes)))
