"""Resources, data sources and ephemeral resources, and their hooks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

from ._context import Context, Steps
from ._schema import Attribute, Block, Nested
from ._values import Values

type Compute = Callable[[Context, Values], Values]
type Decorator[F] = Callable[[F], F]


class Options(TypedDict, total=False):
    """The keys that resources, data sources and ephemeral resources share."""

    description: str
    deprecated: str
    example: str
    attributes: Mapping[str, Attribute]
    blocks: Mapping[str, Block]
    seed: str
    """The name of the string argument from which the host derives the seed."""
    verbatim: bool
    """The guest seeds its own generator from the text of that argument."""
    keepers: str
    secret: bool


class ManagedOptions(Options, total=False):
    """The keys of a managed resource."""

    seal: bool | Literal["only"]
    """The host serves `P_sealed_x` beside `P_x`, with the sensitive results encrypted in the state.

    With "only", the type itself is sealed, and there is no clear one.
    """
    refuse_replace: str
    """A replace by -replace or replace_triggered_by fails, with this message as the way out."""


@dataclass
class Plan:
    """A change, as a `plan` hook sees it. Any value in it may be `UNKNOWN`."""

    config: Values
    """The configuration as written."""
    prior: Values | None
    """None on create, and for data sources and ephemeral resources."""
    proposed: Values
    """The configuration with defaults and kept results."""
    known: bool
    """Whether `config` and the settings are free of unknowns."""
    seeded: bool
    """Whether there is a seed yet. Without one, the host hides all but the seedless results."""
    applying: bool
    """False while planning, when costly attributes can wait."""
    replace: list[Steps]
    """The paths whose change replaces the resource, such as `("length",)`. Edit it in place."""
    _compute: Callable[[Values], Values] = field(repr=False)

    def compute(self) -> Values:
        """Calls the resource's function if the host asks for results, and otherwise gives `{}`.

        This is all that happens with no hook.
        """
        return self._compute(self.proposed)


@dataclass(frozen=True)
class Fits:
    """The imported result satisfies the arguments. `values` restates computed attributes."""

    values: Values | None = None


@dataclass(frozen=True)
class Breaks:
    """The imported result breaks this rule. Do not quote the result, which may be a secret."""

    rule: str


type Verdict = Fits | Breaks | None
"""None means that an unknown argument leaves the question open."""


@dataclass(frozen=True)
class OldState:
    """A state of an older schema version, or of a type in `moves_from`."""

    type_name: str
    version: int
    values: Values


class Resource:
    """A registered type. Its methods are decorators that add hooks; calling it computes."""

    def __init__(self, name: str, compute: Compute, options: Options) -> None:
        self.name = name
        self._compute = compute
        self._options = options
        self._schema: dict[str, Any] = {
            key: value for key, value in options.items() if key not in ("seed", "verbatim")
        }
        if "seed" in options:
            verbatim = options.get("verbatim", False)
            self._schema["seed"] = {"attribute": options["seed"], "verbatim": verbatim}
        elif options.get("verbatim"):
            raise TypeError(f"{name} has `verbatim` but no `seed`")
        self._hooks: dict[str, Callable[..., Any]] = {}
        self._takes_unknowns: set[str] = set()

    def __call__(self, context: Context, arguments: Values) -> Values:
        return self._compute(context, arguments)

    def validate(self, *, unknowns: bool = False) -> Decorator[Callable[[Context, Values], None]]:
        """Checks rules that span attributes. It also runs on destroy.

        The hook waits until the whole configuration is known, unless `unknowns` is true.
        """
        return self._hook("validate", {"validate": True}, unknowns=unknowns)

    def plan(self) -> Decorator[Callable[[Context, Plan], Values]]:
        """Takes over plan and apply. The hook returns the attributes to lay over `proposed`."""
        return self._hook("plan", {"plan": True})

    def _hook[F: Callable[..., Any]](
        self, name: str, keys: dict[str, Any], *, unknowns: bool = False
    ) -> Decorator[F]:
        def register(hook: F) -> F:
            if name in self._hooks:
                raise ValueError(f"{self.name} has two {name} hooks")
            self._hooks[name] = hook
            self._schema |= keys
            if unknowns:
                self._takes_unknowns.add(name)
            return hook

        return register

    def _due(self, name: str, *, known: bool) -> Callable[..., Any] | None:
        return self._hooks.get(name) if known or name in self._takes_unknowns else None

    def _describe(self) -> dict[str, Any]:
        if "adopt" not in self._hooks:
            return self._schema
        if "import" not in self._schema:
            raise ValueError(f"{self.name} has an adopt hook but no import_state hook")
        return self._schema | {"import": self._schema["import"] | {"adopt": True}}


class ManagedResource(Resource):
    """A resource with a state, which can therefore be imported and upgraded."""

    def import_state(
        self, *, description: str, examples: Sequence[str] = ()
    ) -> Decorator[Callable[[Context, str], Values]]:
        """Offers import. The hook returns the state that an id stands for."""
        keys = {"description": description, "examples": examples}
        return self._hook("import_state", {"import": keys})

    def adopt(
        self, *, unknowns: bool = False
    ) -> Decorator[Callable[[Context, Values, Values], Verdict]]:
        """Judges an imported result. The hook takes the prior and the proposed state.

        An unknown argument leaves the question open with no call, unless `unknowns` is true.
        """
        return self._hook("adopt", {}, unknowns=unknowns)

    def upgrade(
        self, *, version: int = 0, moves_from: Sequence[str] = ()
    ) -> Decorator[Callable[[Context, OldState], Values]]:
        """Sets today's schema version. The hook returns an older or a moved state in it."""
        return self._hook("upgrade", {"version": version, "moves_from": moves_from})

    def _normalizer(self, dotted_name: str) -> Callable[[Any], object]:
        *parents, last = dotted_name.split(".")
        attributes, blocks = self._options.get("attributes", {}), self._options.get("blocks", {})
        for name in parents:
            if name in blocks:
                attributes, blocks = blocks[name].attributes or {}, blocks[name].blocks or {}
            elif isinstance(nested := attributes[name].type, Nested):
                attributes, blocks = nested.attributes, {}
        return attributes[last].normalize or (lambda value: value)
