"""Picks free subnets of a CIDR range, and keeps them."""

from collections.abc import Iterator
from ipaddress import IPv4Network, IPv6Network, ip_network

from tfwasm import Attribute, Bounds, Context, Guest, GuestError, Values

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
def validate_free(context: Context, config: Values) -> None:
    within = parse(config["range"], "range")
    for text in config["taken"]:
        parse(text, "taken")
    check_length(config["prefix_length"], within, "prefix_length")


@guest.resource(
    "subnet_pool",
    description="Divides `range` into named subnets. No edit moves a subnet that can stay.",
    attributes={
        "range": Attribute(
            "string",
            required=True,
            on_change="update",
            examples=["10.0.0.0/16", "10.0.0.0/8", "fd00::/16"],
            description="The IPv4 or IPv6 range. A change moves only the subnets left outside it.",
        ),
        "subnets": Attribute(
            ("map", "number"),
            required=True,
            on_change="update",
            elements=Bounds(whole=True, min=0, max=128),
            examples=[{"app": 24, "database": 26}, {"app": 20, "cache": 28}],
            description="Prefix lengths by name. A subnet is resized where it is, if there is "
            "room. The space of one that is removed is free at once.",
        ),
        "cidrs": Attribute(
            ("map", "string"),
            computed=True,
            keyed_by="subnets",
            seedless=True,
            description="The subnets by name.",
        ),
    },
)
def pool(context: Context, args: Values) -> Values:
    within, lengths = parse(args["range"], "range"), args["subnets"]
    stored = context.prior["cidrs"] if context.prior else {}
    old = {name: ip_network(cidr) for name, cidr in stored.items() if name in lengths}
    gaps = [range(int(within[0]), int(within[-1]) + 1)]
    cidrs = {}

    def place(name: str, around: int | None = None) -> bool:
        start = claim(gaps, 2 ** (within.max_prefixlen - lengths[name]), around)
        if start is not None:
            cidrs[name] = f"{type(within[0])(start)}/{lengths[name]}"
        return start is not None

    # Those that grow come last, so that they cannot take the place of one that stays.
    for name in sorted(old, key=lambda name: lengths[name] < old[name].prefixlen):
        if old[name].version == within.version:
            place(name, around=int(old[name][0]))
    # With the largest first, small subnets never break up the room that a large one needs.
    for name in sorted(lengths, key=lengths.get):
        if name not in cidrs and not place(name):
            detail = "Widen `range`, or use a longer prefix. No other subnet is moved to make room."
            raise GuestError("No subnet of that size is free", detail, path=("subnets", name))
    return {"cidrs": cidrs}


@pool.validate()
def validate_pool(context: Context, config: Values) -> None:
    within = parse(config["range"], "range")
    for name, length in config["subnets"].items():
        check_length(length, within, "subnets", name)


def check_length(length: int | None, within: Network, *path: str) -> None:
    if length is None or not within.prefixlen <= length <= within.max_prefixlen:
        raise GuestError(
            "The subnet has no size" if length is None else "The subnet does not fit the range",
            f"Use a prefix length from {within.prefixlen} to {within.max_prefixlen}.",
            path=path,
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


def claim(gaps: list[range], size: int, around: int | None) -> int | None:
    """Cuts the first aligned block, or that around an address, out of `gaps`. Gives its start."""
    for index, gap in enumerate(gaps):
        start = (gap.start + size - 1 if around is None else around) // size * size
        if gap.start <= start <= gap.stop - size:
            rest = range(gap.start, start), range(start + size, gap.stop)
            gaps[index : index + 1] = filter(None, rest)
            return start
    return None
