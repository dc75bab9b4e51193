"""The __NAME__ guest. Build it with `tfwasm build`, and check it with `tfwasm test`."""

from tfwasm import Attribute, Context, Guest, Values

ALPHABET = "abcdefghijklmnopqrstuvwxyz0123456789"

guest = Guest("__NAME__", version="0.1.0")


@guest.resource(
    "__NAME___example",
    description="A random string of lowercase letters and digits.",
    seed="seed",
    keepers="keepers",
    attributes={
        "length": Attribute(
            "number", default=8, whole=True, min=1, max=64, description="How many characters."
        ),
        "seed": Attribute("string", optional=True, description="Equal seeds give equal results."),
        "keepers": Attribute(
            ("map", "string"), optional=True, description="A change here draws a new result."
        ),
        "result": Attribute("string", computed=True, description="The string."),
    },
)
def example(context: Context, args: Values) -> Values:
    stream = context.stream("result")
    return {"result": "".join(stream.choice(ALPHABET) for _ in range(args["length"]))}
