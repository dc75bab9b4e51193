import json
from decimal import Decimal
from pathlib import Path

import pytest
from tfwasm import Context, Stream

VECTORS = json.loads((Path(__file__).parents[2] / "vectors.json").read_bytes())["vectors"]


@pytest.mark.parametrize("vector", VECTORS)
def test_replays_the_shared_vectors(vector):
    stream = Stream(bytes.fromhex(vector["seed"]), vector["stream"])
    for expected in vector["bytes"]:
        assert stream.bytes(len(expected) // 2).hex() == expected
    for bound, expected in vector["below"]:
        assert stream.below(int(bound)) == int(expected)
    for low, high, expected in vector["integer"]:
        assert stream.integer(int(low), int(high)) == int(expected)
    items = list(range(12))
    stream.shuffle(items)
    assert items == vector["shuffle"]


def test_choice_is_the_item_at_below():
    one, other = Stream(bytes(32), "a"), Stream(bytes(32), "a")
    assert [one.choice("a🎲c") for _ in range(20)] == ["a🎲c"[other.below(3)] for _ in range(20)]


def test_a_name_continues_its_stream_and_shifts_no_other():
    context = Context(bytes(32))
    first = context.stream("a").bytes(5)
    context.stream("b").bytes(7)
    assert first + context.stream("a").bytes(40) == Stream(bytes(32), "a").bytes(45)


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda stream: stream.bytes(-1), "at least 0"),
        (lambda stream: stream.below(0), "at least 1"),
        (lambda stream: stream.below(Decimal("1.5")), "integer"),
        (lambda stream: stream.integer(2, 1), "at most its max"),
        (lambda stream: stream.choice([]), "at least one item"),
        (lambda _: Stream(b"short", ""), "32 bytes"),
    ],
)
def test_an_impossible_draw_is_refused(draw, message):
    with pytest.raises((TypeError, ValueError), match=message):
        draw(Stream(bytes(32), ""))
