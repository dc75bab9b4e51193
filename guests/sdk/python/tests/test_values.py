import collections
import copy
import dataclasses
import enum
import random
import types
from decimal import Decimal

import pytest
from tfwasm import UNKNOWN, Dynamic, is_known
from tfwasm._bindings import read
from tfwasm._nodes import encode
from wit_world.imports import types as wit

from host import receive

LEAVES = [
    *(None, UNKNOWN, True, False, "", "1", "a\0🎲", 0, -1, 2**200),
    *(Decimal("0.1"), Decimal("-3." + "14159" * 30), Decimal("-inf")),
    Dynamic(("object", {"a": ("tuple", [("set", "bool")])}), {"a": [[True]]}),
]


def any_value(rng, depth):
    kind = rng.randrange(3 if depth else 1)
    if kind == 0:
        return rng.choice(LEAVES)
    items = [any_value(rng, depth - 1) for _ in range(rng.randrange(5))]
    return items if kind == 1 else dict(zip(["", "__class__", "ключ", "0"], items, strict=False))


def test_values_survive_a_round_trip_with_their_types():
    rng = random.Random(1)
    for _ in range(300):
        value = any_value(rng, 4)
        assert repr(receive(encode(value))) == repr(value)


def test_children_come_first_and_a_shared_value_is_written_twice():
    shared = [True]
    assert read(encode({"a": shared, "b": shared})) == [
        wit.Node_Boolean(True),
        wit.Node_Sequence([0]),
        wit.Node_Boolean(True),
        wit.Node_Sequence([2]),
        wit.Node_Mapping([wit.Entry("a", 1), wit.Entry("b", 3)]),
    ]


@pytest.mark.parametrize(
    ("number", "text"),
    [(0.1, "0.1"), (1e-7, "1e-7"), (float("inf"), "inf"), (10**5000, "1" + "0" * 5000)],
    ids=range(4),
)
def test_numbers_are_written_as_their_author_reads_them(number, text):
    assert encode(number) == [wit.Node_Number(text)]


def test_sets_are_written_in_one_order():
    assert receive(encode([set("hgfedcba"), {10, 9, -1}])) == [list("abcdefgh"), [-1, 9, 10]]


def test_a_set_of_tuples_keeps_the_order_that_stored_results_have():
    items = {("b",), ("a", "b"), ("a",), ("a", 1), (2, "a")}
    assert receive(encode(items)) == [[2, "a"], ["a", 1], ["a"], ["a", "b"], ["b"]]


def test_a_subclass_of_str_is_its_text():
    color = enum.StrEnum("Color", ["RED"]).RED
    assert repr(receive(encode([color]))) == "['red']"


def test_a_dynamic_that_arrives_is_like_any_other():
    made = Dynamic(("object", {"a": "bool"}), {"a": True})
    for use in (repr, copy.deepcopy, dataclasses.asdict, lambda it: receive(encode(it))):
        assert use(receive(encode(made))) == use(made)
    edited = receive(encode(made))
    edited.type[1]["a"] = "string"
    assert receive(encode(edited)).type == ("object", {"a": "string"})
    assert not hasattr(edited, "typo")


def test_any_mapping_is_a_map():
    inner = types.MappingProxyType({"b": 1, "c": "d"})
    assert receive(encode(collections.OrderedDict(a=inner))) == {"a": {"b": 1, "c": "d"}}


def cycle():
    items = []
    items.append(items)
    return items


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (float("nan"), "no NaN"),
        (b"secret", "no value for a bytes"),
        ({1: "a"}, "keys must be strings"),
        ("\ud800", "lone surrogate"),
        ({"\ud800": 1}, "lone surrogate"),
        ([1, "\ud800"], "lone surrogate"),
        (cycle(), "contains itself"),
    ],
    ids=range(7),
)
def test_what_terraform_cannot_hold_is_refused(value, message):
    with pytest.raises((TypeError, ValueError), match=message):
        encode(value)


def test_an_unknown_is_found_at_any_depth():
    assert is_known({"a": [Dynamic("string", "b"), None]})
    assert not is_known({"a": [Dynamic("string", UNKNOWN)]})


@pytest.mark.parametrize("use", [bool, str, lambda value: f"{value}"])
def test_an_unknown_does_not_pass_for_a_value(use):
    with pytest.raises(TypeError, match="is_known"):
        use(UNKNOWN)
