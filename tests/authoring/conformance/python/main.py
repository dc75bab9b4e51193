"""The conformance guest, as ../README.md specifies it."""

import string

from tfwasm import (
    Attribute,
    Block,
    Bounds,
    Breaks,
    Context,
    Fits,
    Guest,
    GuestError,
    Nested,
    OldState,
    Parameter,
    Plan,
    Stream,
    Values,
    Verdict,
)

guest = Guest(
    "conformance",
    version="0.1.0",
    settings={
        "realm": Attribute("string", default="home", pattern="^[a-z]+$"),
        "token": Attribute("string", optional=True, sensitive=True),
    },
    limits={"fuel": 15_000_000_000},
)

LOWER_ASCII = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
WORD = {
    "length": Attribute("number", default=4, whole=True, min=1, max=32),
    "prefix": Attribute("string", optional=True),
    "seed": Attribute("string", optional=True),
    "result": Attribute("string", computed=True),
}


@guest.resource(
    "conformance_word",
    seed="seed",
    keepers="keepers",
    attributes={
        **WORD,
        "prefix": Attribute("string", optional=True, normalize=lambda s: s.translate(LOWER_ASCII)),
        "keepers": Attribute(("map", "string"), optional=True),
    },
)
@guest.ephemeral("conformance_word", seed="seed", attributes=WORD)
def word(context: Context, args: Values) -> Values:
    stream = context.stream("result")
    letters = (stream.choice(string.ascii_lowercase) for _ in range(args["length"]))
    return {"result": (args["prefix"] or "") + "".join(letters)}


@word.validate(unknowns=True)
def validate_word(context: Context, config: Values) -> None:
    if config["prefix"] == "root":
        raise GuestError("prefix is reserved", path="prefix")
    if config["prefix"] == "old":
        context.warn("prefix is dated", path="prefix")


@word.import_state(description="The word itself.", examples=["wxyz"])
def import_word(context: Context, id: str) -> Values:
    if id == "?":
        raise GuestError("not a word")
    return {"result": id}


@word.adopt()
def adopt_word(context: Context, prior: Values, proposed: Values) -> Verdict:
    if len(prior["result"]) == len(proposed["prefix"] or "") + proposed["length"]:
        return Fits()
    return Breaks("it has another length")


@word.upgrade(version=1)
def upgrade_word(context: Context, old: OldState) -> Values:
    return {**old.values, "result": old.values.get("word")}


@guest.resource(
    "conformance_shapes",
    attributes={
        "amount": Attribute("number", optional=True, on_change="update"),
        "anything": Attribute("dynamic", optional=True, on_change="update"),
        "owner": Attribute(
            Nested(
                "single",
                {
                    "name": Attribute("string", required=True),
                    "tags": Attribute(("map", "string"), optional=True),
                },
            ),
            optional=True,
            on_change="update",
        ),
        "copy": Attribute("dynamic", computed=True, follows=True, seedless=True),
    },
    blocks={
        "rule": Block("list", {"port": Attribute("number", required=True)}, on_change="update")
    },
)
def shapes(context: Context, args: Values) -> Values:
    for index, rule in enumerate(args["rule"]):
        if rule["port"] == 0:
            raise GuestError("port 0 is reserved", path=("rule", index, "port"))
    return {"copy": {name: args[name] for name in ("amount", "anything", "owner", "rule")}}


@guest.resource(
    "conformance_lease",
    attributes={
        "holders": Attribute(
            ("map", "number"),
            required=True,
            on_change="update",
            elements=Bounds(whole=True, min=1, max=9),
            examples=[{"a": 1}],
        ),
        "labels": Attribute(("map", "string"), computed=True, keyed_by="holders", seedless=True),
        "term": Attribute("number", computed=True, follows=True, seedless=True),
        "until": Attribute("string", computed=True, expires="update", seedless=True),
    },
)
def lease(context: Context, args: Values) -> Values:
    prior, labels = context.prior, {}
    for key, number in args["holders"].items():
        if number is None:
            raise GuestError("a holder needs a number")
        if prior and not context.expired and prior["holders"].get(key) == number:
            labels[key] = prior["labels"][key]
        else:
            labels[key] = f"{context.settings['realm']}/{key}/{number}"
    term = prior["term"] + context.expired if prior else 1
    return {"labels": labels, "term": term, "until": f"{2029 + term}-01-01T00:00:00Z"}


@guest.resource(
    "conformance_ticket",
    attributes={
        "holder": Attribute("string", optional=True, on_change="update"),
        "stamp": Attribute("string", computed=True, costly=True, seedless=True),
    },
)
def ticket(context: Context, args: Values) -> Values:
    if not context.applying:
        raise GuestError("computed in a plan")
    return {"stamp": "applied"}


@ticket.plan()
def plan_ticket(context: Context, plan: Plan) -> Values:
    if plan.prior:
        plan.replace.append(("holder",))
    return plan.compute()


@guest.resource(
    "conformance_counter",
    refuse_replace="Change triggers instead.",
    attributes={
        "triggers": Attribute(("map", "string"), optional=True, on_change="renew"),
        "note": Attribute("string", optional=True, on_change="update"),
        "generation": Attribute("number", computed=True, follows=["triggers"], seedless=True),
        "until": Attribute("string", computed=True, expires="update", seedless=True),
    },
)
def counter(context: Context, args: Values) -> Values:
    generation = context.prior["generation"] + context.expired if context.prior else 1
    return {"generation": generation, "until": None}


@guest.resource(
    "conformance_secret",
    secret=True,
    seal=True,
    attributes={"value": Attribute("string", computed=True, sensitive=True)},
)
def secret(context: Context, args: Values) -> Values:
    return {"value": context.stream("value").bytes(16).hex()}


guest.resource(
    "conformance_key",
    secret=True,
    seal="only",
    attributes={"value": Attribute("string", computed=True, sensitive=True)},
)(secret)


@guest.data_source(
    "conformance_native",
    seed="seed",
    attributes={
        "seed": Attribute("string", required=True),
        "result": Attribute("string", computed=True),
        "has_token": Attribute("bool", computed=True, seedless=True),
    },
)
def native(context: Context, args: Values) -> Values:
    # Late on purpose: `uuid` is loaded at build time, and its own late imports from the archive.
    import random
    import uuid

    name = str(random.getrandbits(64)).encode("utf-16").hex()
    result = str(uuid.uuid5(uuid.NAMESPACE_OID, name))
    return {"result": result, "has_token": context.settings["token"] is not None}


@guest.resource(
    "conformance_drawn",
    attributes={
        "round": Attribute("number", required=True, on_change="update"),
        "result": Attribute("string", computed=True, follows=True),
    },
)
def drawn(context: Context, args: Values) -> Values:
    return {"result": native(context, args)["result"]}


guest.view(
    "has_token",
    data_source="conformance_native",
    result="has_token",
    parameters=[Parameter("seed", "string")],
    returns="bool",
)


@guest.function(
    "replay",
    parameters=[
        Parameter("seed", "string", examples=["00" * 32]),
        Parameter("stream", "string"),
        Parameter("lengths", ("list", "number")),
        Parameter("bounds", ("list", "number")),
        Parameter("ranges", ("list", ("list", "number"))),
    ],
    returns=(
        "object",
        {
            "bytes": ("list", "string"),
            "below": ("list", "number"),
            "integer": ("list", "number"),
            "shuffle": ("list", "number"),
        },
    ),
)
def replay(
    context: Context,
    seed: str,
    name: str,
    lengths: list[int],
    bounds: list[int],
    ranges: list[list[int]],
) -> Values:
    try:
        if any(length > 1000 for length in lengths):
            raise GuestError("a length is above 1,000", path=2)
        stream = Stream(bytes.fromhex(seed), name)
        drawn = {
            "bytes": [stream.bytes(length).hex() for length in lengths],
            "below": [stream.below(bound) for bound in bounds],
            "integer": [stream.integer(low, high) for low, high in ranges],
        }
    except (TypeError, ValueError) as error:
        raise GuestError("cannot replay these draws", str(error)) from error
    order = list(range(12))
    stream.shuffle(order)
    return {**drawn, "shuffle": order}


@guest.function(
    "echo", parameters=[Parameter("value", "dynamic", nullable=True)], returns="dynamic"
)
def echo(context: Context, value: object) -> object:
    return value


@guest.function(
    "join",
    parameters=[Parameter("separator", "string")],
    variadic=Parameter("parts", "string"),
    returns="string",
)
def join(context: Context, separator: str, *parts: str) -> str:
    return separator.join(parts)


@guest.function("crash", parameters=[Parameter("text", "string")], returns="string")
def crash(context: Context, text: str) -> str:
    if text == "now":
        raise RuntimeError("boom")
    return text
