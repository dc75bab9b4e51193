"""Values as the host sends and receives them."""

from typing import Any

from tfwasm._bindings import Nodes, arrived
from tfwasm._nodes import decode, encode


def send(value: object) -> Nodes:
    return arrived(encode(value))


def receive(nodes: Nodes) -> Any:
    return decode(arrived(nodes))
