"""Picks a free subnet of a CIDR range, and keeps it."""

from collections.abc import Iterator
from ipaddress import IPv4Network, IPv6Network, ip_network

from tfwasm import Attribute, Context, Guest, GuestError, Values

type Network = IPv4Network | IPv6Network

guest = Guest("subnet", version="0.1.0", description="Free subnets of a CIDR range.")


@guest.resource(
    "subnet_free",
    description="A subnet of `range` that overlaps nothing in `taken`. Each is equally likely.",
    seed="seed",
    keepers="keepers",
    attributes={
        "range": Attribute(
            "string",
            required=True,
            examples=["10.0.0.0/8", "fd00::/16"],
            description="The IPv4 or IPv6 range to pick from.",
        ),
        "prefix_length": Attribute(
            "number",
            required=True,
            whole=True,
            min=0,
            max=128,
            examples=[24, 20],
            description="The subnet's prefix length.",
        ),
        "taken": Attribute(
            ("set", "string"),
            default=[],
            on_change="update",
            examples=[["10.0.0.0/16", "10.9.0.0/24"]],
            description="Ranges to avoid. A later change here never moves the subnet.",
        ),
        "seed": Attribute("string", optional=True, description="Equal seeds give equal results."),
        "keepers": Attribute(
            ("map", "string"), optional=True, description="A change here picks again."
        ),
        "cidr": Attribute("string", computed=True, description="The subnet."),
    },
)
def free(context: Context, args: Values) -> Values:
    within, length = parse(args["range"], "range"), args["prefix_length"]
    size = 2 ** (within.max_prefixlen - length)
    gaps = list(free_slots(within, size, [parse(text, "taken") for text in args["taken"]]))
    count = sum(end - start for start, end in gaps)
    if count == 0:
        raise GuestError("No subnet of that size is free", "Widen `range`.", path="taken")

    # Counting, unlike listing or retrying, is quick even for a huge or an almost full range.
    slot = context.stream("cidr").below(count)
    for start, end in gaps:
        if slot < end - start:
            break
        slot -= end - start
    return {"cidr": f"{within[(start + slot) * size]}/{length}"}


@free.validate()
def validate(context: Context, config: Values) -> None:
    within = parse(config["range"], "range")
    for text in config["taken"]:
        parse(text, "taken")
    if not within.prefixlen <= config["prefix_length"] <= within.max_prefixlen:
        raise GuestError(
            "The subnet does not fit the range",
            f"Use a prefix length from {within.prefixlen} to {within.max_prefixlen}.",
            path="prefix_length",
        )


def parse(text: str | None, attribute: str) -> Network:
    try:
        return ip_network(text or "")
    except ValueError:
        detail = "Write the first address and the prefix length, such as 10.0.0.0/16."
        raise GuestError("Not a CIDR range", detail, path=attribute) from None


def free_slots(within: Network, size: int, taken: list[Network]) -> Iterator[tuple[int, int]]:
    """Numbers the subnets of this size from 0, and yields each free run as (start, end)."""
    base, total = int(within[0]), within.num_addresses // size
    used = [
        ((int(other[0]) - base) // size, (int(other[-1]) - base) // size + 1)
        for other in taken
        if other.version == within.version
    ]
    position = 0
    for start, end in [*sorted(used), (total, total)]:
        if position < min(start, total):
            yield position, min(start, total)
        position = max(position, end)
