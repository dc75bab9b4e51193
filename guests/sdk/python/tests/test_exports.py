import json
import sys
from decimal import Decimal

import pytest
from tfwasm import (
    UNKNOWN,
    Attribute,
    Block,
    Bounds,
    Breaks,
    Fits,
    Guest,
    GuestError,
    Nested,
    Parameter,
    SeedFrom,
    Stream,
)
from tfwasm._exports import Exports
from wit_world.exports import functions, importing, resources, spelling, upgrading
from wit_world.imports import types as wit

from host import receive, send

SEED = wit.Seed(bytes(range(32)), 1234)
MANAGED = wit.Kind.MANAGED
LENGTH = [wit.Step_Name("length")]


@pytest.fixture
def guest():
    return Guest("demo", version="1.2.3")


@pytest.fixture
def thing(guest):
    @guest.resource("thing")
    def thing(context, args):
        return {"result": context.stream("a").bytes(args["length"]).hex(), "at": context.unix_ms}

    return thing


def plan(guest, *, prior=None, seed=SEED, applying=False, replace=(), kind=MANAGED, **extras):
    state = send({"length": 4, "result": UNKNOWN})
    extras = send({"compute": True, "expired": False, "settings": None} | extras)
    request = resources.PlanRequest(
        kind, "thing", state, send(prior), state, True, seed, applying, list(replace), extras
    )
    return Exports(guest).plan(request)


def call(guest, function, *arguments, seed=None):
    guest.function("f", returns="dynamic")(function)
    return Exports(guest).call(functions.CallRequest("f", send(arguments), seed, []))


def drawn(seed):
    return Stream(seed, "a").bytes(4).hex()


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ({}, {"result": drawn(SEED.bytes), "at": 1234}),
        ({"seed": None}, {"result": drawn(bytes(32)), "at": None}),
        ({"compute": False}, {}),
        ({"prior": {"length": 3}, "replace": [LENGTH]}, {"result": drawn(SEED.bytes), "at": 1234}),
    ],
)
def test_computes_exactly_when_the_host_says_so(guest, thing, request_, expected):
    answer = plan(guest, **request_)
    assert (receive(answer.value), answer.diagnostics) == (expected, [])
    assert answer.replace == request_.get("replace", [])


def test_the_context_gives_the_circumstances(guest):
    names = ("prior", "settings", "expired", "applying")
    guest.resource("thing")(lambda context, _: {name: getattr(context, name) for name in names})
    create = {"prior": None, "settings": {}, "expired": False, "applying": False}
    update = {"prior": {"length": 3}, "settings": {"a": "b"}, "expired": True, "applying": True}
    assert receive(plan(guest).value) == create
    assert receive(plan(guest, **update).value) == update


def test_each_setting_is_none_where_the_host_gives_no_settings():
    guest = Guest("demo", version="1.2.3", settings={"realm": Attribute("string", default="a")})
    guest.data_source("thing")(lambda context, _: context.settings)
    assert receive(plan(guest, kind=wit.Kind.DATA_SOURCE).value) == {"realm": None}
    assert receive(call(guest, lambda context: context.settings).value) == {"realm": None}


def test_one_name_may_be_of_several_kinds(guest, thing):
    guest.data_source("thing")(lambda *_: {"result": "data"})
    guest.ephemeral("thing")(lambda *_: {"result": "ephemeral"})
    assert receive(plan(guest, kind=wit.Kind.DATA_SOURCE).value) == {"result": "data"}
    assert receive(plan(guest, kind=wit.Kind.EPHEMERAL).value) == {"result": "ephemeral"}


def test_a_plan_hook_may_withdraw_a_replacement(guest, thing):
    @thing.plan()
    def _(context, change):
        change.replace.remove(("length",))
        return change.compute()

    answer = plan(guest, prior={"length": 3}, replace=[LENGTH])
    assert (answer.replace, receive(answer.value)["result"]) == ([], drawn(SEED.bytes))


def test_a_forgotten_return_is_an_error(guest):
    guest.resource("thing")(lambda *_: None)
    assert "expected a dict" in plan(guest).diagnostics[0].summary


@pytest.mark.parametrize(
    ("unknowns", "known", "warnings"), [(False, True, 1), (False, False, 0), (True, False, 1)]
)
def test_validate_sees_unknowns_only_on_request(guest, thing, unknowns, known, warnings):
    thing.validate(unknowns=unknowns)(lambda context, _: context.warn("hm"))
    request = resources.ValidateRequest(MANAGED, "thing", send({}), known, [])
    assert len(Exports(guest).validate(request).diagnostics) == warnings


def test_an_error_keeps_earlier_warnings_and_points_at_its_attribute(guest):
    def function(context):
        context.warn("dated", path=0)
        raise GuestError("bad", "why", path=("rule", 1))

    assert call(guest, function).diagnostics == [
        wit.Diagnostic(wit.Severity.WARNING, "dated", "", [wit.Step_Index(0)]),
        wit.Diagnostic(
            wit.Severity.ERROR, "bad", "why", [wit.Step_Name("rule"), wit.Step_Index(1)]
        ),
    ]


@pytest.mark.parametrize(
    ("function", "summary"),
    [
        (lambda _: 1 / 0, "ZeroDivisionError: division by zero"),
        (lambda _: sys.exit("\ud800"), "SystemExit: ?"),
        (lambda context: context.stream("a"), "has no seed"),
        (lambda context: context.warn("a", path=-1), "indices from 0"),
    ],
)
def test_any_exception_becomes_a_diagnostic_with_its_line(guest, function, summary):
    [diagnostic] = call(guest, function).diagnostics
    assert diagnostic.severity == wit.Severity.ERROR
    assert diagnostic.path == [wit.Step_Name("tfwasm:crash")]
    assert summary in diagnostic.summary
    assert f"test_exports.py, line {function.__code__.co_firstlineno}" in diagnostic.detail


def test_a_function_gets_its_arguments_and_seed(guest):
    answer = call(guest, lambda c, *args: [*args, c.stream("a").bytes(4).hex()], 1, "b", seed=SEED)
    assert receive(answer.value) == [1, "b", drawn(SEED.bytes)]


@pytest.mark.parametrize(
    ("verdict", "known", "unknowns", "expected"),
    [
        (Fits({"id": "a"}), True, False, importing.Verdict_Fits({"id": "a"})),
        (Breaks("short"), True, False, importing.Verdict_Breaks("short")),
        (Breaks("short"), False, False, importing.Verdict_Undecided()),
        (Breaks("short"), False, True, importing.Verdict_Breaks("short")),
        (None, False, True, importing.Verdict_Undecided()),
    ],
)
def test_adopt_passes_on_the_verdict(guest, thing, verdict, known, unknowns, expected):
    thing.import_state(description="")(lambda *_: {})
    thing.adopt(unknowns=unknowns)(lambda *_: verdict)
    outcome = Exports(guest).adopt(importing.AdoptRequest("thing", [], [], known, []))
    if isinstance(outcome, importing.Verdict_Fits):
        outcome.value = receive(outcome.value)
    assert outcome == expected


@pytest.mark.parametrize("verdict", [None, False, "short"])
def test_adopt_fails_rather_than_guess(guest, thing, verdict):
    thing.import_state(description="")(lambda *_: {})
    thing.adopt()(lambda *_: verdict)
    outcome = Exports(guest).adopt(importing.AdoptRequest("thing", [], [], True, []))
    assert "must return Fits" in outcome.value[0].summary


def test_import_and_upgrade_answer_with_a_state(guest, thing):
    thing.import_state(description="")(lambda _, id: {"result": id})
    thing.upgrade(version=2)(lambda _, old: {old.type_name: [old.version, old.values]})
    exports = Exports(guest)
    imported = exports.import_state(importing.ImportRequest("thing", "x", SEED, []))
    request = upgrading.UpgradeRequest("thing", "older", 1, send({"a": 1}), SEED, [])
    assert receive(imported.value) == {"result": "x"}
    assert receive(exports.upgrade(request).value) == {"older": [1, {"a": 1}]}


def test_normalize_finds_an_attribute_inside_blocks_and_nested_attributes(guest):
    inner = {
        "name": Attribute("string", normalize=str.lower),
        "lost": Attribute("string", normalize=lambda _: None),
    }
    blocks = {"rule": Block("set", {"owner": Attribute(Nested("single", inner))})}
    guest.resource("thing", blocks=blocks)(lambda *_: {})

    def normalize(name):
        request = spelling.NormalizeRequest("thing", f"rule.owner.{name}", send(["A", "b"]), [])
        return Exports(guest).normalize(request)

    assert receive(normalize("name").value) == ["a", "b"]
    assert "returned None" in normalize("lost").diagnostics[0].summary


def test_the_schema_document_uses_the_keys_of_the_contract(guest):
    precise = Decimal("0.12345678901234567890123456789012345")
    attributes = {
        "n": Attribute("number", default=precise, min=0, max=2**70),
        "on": Attribute("bool", default=False, normalize=bool),
        "o": Attribute(Nested("map", {"s": Attribute(("set", "string"), required=True)})),
        "l": Attribute(("list", "string"), elements=Bounds(pattern="^a", min_length=0)),
    }
    thing = guest.resource("thing", seed="s", attributes=attributes)(lambda *_: {})
    thing.adopt()(lambda *_: Fits())
    thing.import_state(description="Its id.", examples=["a"])(lambda *_: {})
    guest.function("f", seed=SeedFrom("s", "thing"), returns="bool")(lambda *_: True)
    guest.view("v", data_source="d", result="r", variadic=Parameter("p", "dynamic"), returns="bool")

    document = json.loads(guest.describe(), parse_float=Decimal)
    inner = {"s": {"type": ["set", "string"], "required": True}}
    assert document["resources"]["thing"] == {
        "seed": {"attribute": "s", "verbatim": False},
        "import": {"description": "Its id.", "examples": ["a"], "adopt": True},
        "attributes": {
            "n": {"type": "number", "default": precise, "min": 0, "max": 2**70},
            "on": {"type": "bool", "default": False, "normalize": True},
            "o": {"nested": {"nesting": "map", "attributes": inner}},
            "l": {"type": ["list", "string"], "elements": {"pattern": "^a", "min_length": 0}},
        },
    }
    assert document["functions"] == {
        "f": {"returns": "bool", "seed": {"parameter": "s", "type": "thing"}},
        "v": {
            "returns": "bool",
            "variadic": {"name": "p", "type": "dynamic"},
            "data_source": {"name": "d", "result": "r"},
        },
    }


@pytest.mark.parametrize("follows", [True, ["t"], []])
def test_the_schema_document_has_the_keys_of_revision_3(guest, follows):
    attributes = {
        "t": Attribute("bool", on_change="renew"),
        "n": Attribute("bool", follows=follows),
    }
    thing = guest.resource("thing", seal=True, refuse_replace="No.", attributes=attributes)(print)
    thing.plan()(print)

    document = json.loads(guest.describe())
    assert document["revision"] == 3
    assert document["resources"]["thing"] == {
        "plan": True,
        "seal": True,
        "refuse_replace": "No.",
        "attributes": {
            "t": {"type": "bool", "on_change": "renew"},
            "n": {"type": "bool", "follows": follows},
        },
    }


@pytest.mark.parametrize(
    ("declare", "message"),
    [
        (lambda guest, _: guest.resource("thing")(print), "declared twice"),
        (lambda _, thing: [thing.plan()(print) for _ in "ab"], "two plan hooks"),
        (lambda _, thing: thing.adopt()(print), "no import_state hook"),
        (lambda guest, _: guest.resource("b", verbatim=True)(print), "no `seed`"),
    ],
)
def test_a_faulty_declaration_fails_the_build(guest, thing, declare, message):
    with pytest.raises((TypeError, ValueError), match=message):  # noqa: PT012
        declare(guest, thing)
        Exports(guest)
