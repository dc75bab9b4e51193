"""Answers the contract's calls from a `Guest`. No exception gets past this module."""

import os
from collections.abc import Callable, Mapping
from types import TracebackType

from wit_world.exports import functions, importing, resources, spelling, upgrading
from wit_world.imports import types as wit

from ._bindings import arrived
from ._context import Context, Diagnostic, GuestError, Steps, steps
from ._guest import Guest
from ._nodes import decode, encode
from ._resource import Breaks, Fits, OldState, Plan, Resource
from ._stream import SEED_LENGTH
from ._values import UNKNOWN, Values

_SDK_FOLDER = os.path.dirname(__file__) + os.sep
# By this path the host tells a crash from a refusal.
_CRASH = "tfwasm:crash"


class Exports:
    def __init__(self, guest: Guest, on_call: Callable[[], None] = lambda: None) -> None:
        self._guest = guest
        self._on_call = on_call
        # At build time, so that a faulty schema fails the build.
        self._document = guest.describe()

    def describe(self) -> str:
        return self._document

    def validate(self, request: resources.ValidateRequest) -> wit.Answer:
        def run(context: Context) -> wit.Answer:
            resource = self._resource(request.kind, request.type_name)
            if hook := resource._due("validate", known=request.known):
                hook(context, decode(request.config))
            return _answer(None)

        return self._respond(None, run)

    def plan(self, request: resources.PlanRequest) -> wit.Answer:
        def run(context: Context) -> wit.Answer:
            resource = self._resource(request.kind, request.type_name)
            extras = decode(request.extras)
            context.prior = decode(request.prior)
            context.settings = extras["settings"] or context.settings
            context.expired = extras["expired"]
            context.applying = request.applying
            plan = Plan(
                config=decode(request.config),
                prior=context.prior,
                proposed=decode(request.proposed),
                known=request.known,
                seeded=request.seed is not None,
                applying=request.applying,
                replace=[tuple(step.value for step in path) for path in request.replace],
                _compute=lambda proposed: resource(context, proposed) if extras["compute"] else {},
            )
            hook = resource._hooks.get("plan")
            answer = _attributes(hook(context, plan) if hook else plan.compute())
            answer.replace = [_path(steps(path)) for path in plan.replace]
            return answer

        return self._respond(request.seed or wit.Seed(bytes(SEED_LENGTH), None), run)

    def import_state(self, request: importing.ImportRequest) -> wit.Answer:
        def run(context: Context) -> wit.Answer:
            hook = self._guest._resources[request.type_name]._hooks["import_state"]
            return _attributes(hook(context, request.id))

        return self._respond(request.seed, run)

    def adopt(self, request: importing.AdoptRequest) -> importing.Verdict:
        def run(context: Context) -> importing.Verdict:
            hook = self._guest._resources[request.type_name]._due("adopt", known=request.known)
            match hook and hook(context, decode(request.prior), decode(request.proposed)):
                case Fits(values):
                    return importing.Verdict_Fits(encode(values))
                case Breaks(rule):
                    return importing.Verdict_Breaks(_printable(rule))
                case None if not request.known:
                    return importing.Verdict_Undecided()
                case _:
                    raise TypeError("adopt must return Fits() or Breaks(rule)")

        verdict, diagnostics = self._attempt(None, run)
        return verdict or importing.Verdict_Failed(diagnostics)

    def upgrade(self, request: upgrading.UpgradeRequest) -> wit.Answer:
        def run(context: Context) -> wit.Answer:
            hook = self._guest._resources[request.type_name]._hooks["upgrade"]
            old = OldState(request.source_type_name, request.source_version, decode(request.state))
            return _attributes(hook(context, old))

        return self._respond(request.seed, run)

    def normalize(self, request: spelling.NormalizeRequest) -> wit.Answer:
        def run(_: Context) -> wit.Answer:
            normalize = self._guest._resources[request.type_name]._normalizer(request.attribute)
            spellings = [normalize(value) for value in decode(request.values)]
            # A forgotten `return` would make every change look like none.
            if None in spellings:
                raise TypeError(f"normalize returned None for {request.attribute}")
            return _answer(spellings)

        return self._respond(None, run)

    def call(self, request: functions.CallRequest) -> wit.Answer:
        def run(context: Context) -> wit.Answer:
            function = self._guest._functions[request.name]
            return _answer(function(context, *decode(request.arguments)))

        return self._respond(request.seed, run)

    def _resource(self, kind: wit.Kind, name: str) -> Resource:
        match kind:
            case wit.Kind.MANAGED:
                return self._guest._resources[name]
            case wit.Kind.DATA_SOURCE:
                return self._guest._data_sources[name]
            case wit.Kind.EPHEMERAL:
                return self._guest._ephemeral_resources[name]

    def _respond(self, seed: wit.Seed | None, run: Callable[[Context], wit.Answer]) -> wit.Answer:
        answer, diagnostics = self._attempt(seed, run)
        answer = answer or _answer(None)
        answer.diagnostics = diagnostics
        return answer

    def _attempt[T](
        self, seed: wit.Seed | None, run: Callable[[Context], T]
    ) -> tuple[T | None, list[wit.Diagnostic]]:
        """The outcome is None if there is an error among the diagnostics."""
        context = Context(seed.bytes, seed.unix_ms) if seed else Context()
        context.settings = dict.fromkeys(self._guest._settings)
        outcome = None
        try:
            self._on_call()
            outcome = run(context)
        except GuestError as error:
            context.error(error.summary, error.detail, path=error.path)
        except BaseException as error:  # Even `sys.exit` would otherwise be a bare trap.
            context.error(
                f"The guest raised {type(error).__name__}: {_printable(error)}",
                "This is a fault in the guest. Report it to its author."
                + _locations(error.__traceback__),
                path=_CRASH,
            )
        failed = any(diagnostic.is_error for diagnostic in context.diagnostics)
        return None if failed else outcome, [_diagnostic(item) for item in context.diagnostics]


def warm_up(on_call: Callable[[], None]) -> None:
    """Plans a stand-in resource, so that the snapshot has what Python caches on first use."""
    guest = Guest("warm-up", version="0.0.0")

    @guest.resource("thing")
    def _(context: Context, arguments: Values) -> Values:
        return {**arguments, "drawn": context.stream("a").choice("abc")}

    exports = Exports(guest, on_call)
    state = arrived(encode({"a": [None, UNKNOWN, True, 1, "text"]}))
    extras = arrived(encode({"compute": True, "expired": False, "settings": {}}))
    seed = wit.Seed(bytes(SEED_LENGTH), 0)
    request = resources.PlanRequest(
        wit.Kind.MANAGED, "thing", state, state, state, True, seed, False, [], extras
    )
    # The interpreter specialises code only once it has run a few times.
    for _round in range(20):
        exports.plan(request)


def _answer(value: object) -> wit.Answer:
    return wit.Answer(value=encode(value), replace=[], diagnostics=[], extras=[])


def _attributes(values: object) -> wit.Answer:
    if not isinstance(values, Mapping):
        raise TypeError(
            f"expected a dict of attributes to be returned, not {type(values).__name__}"
        )
    return _answer(values)


def _diagnostic(item: Diagnostic) -> wit.Diagnostic:
    severity = wit.Severity.ERROR if item.is_error else wit.Severity.WARNING
    return wit.Diagnostic(
        severity, _printable(item.summary), _printable(item.detail), _path(item.path)
    )


def _path(path: Steps) -> list[wit.Step]:
    return [
        wit.Step_Index(step) if isinstance(step, int) else wit.Step_Name(_printable(step))
        for step in path
    ]


def _printable(message: object) -> str:
    try:
        return str(message).encode(errors="replace").decode()
    except Exception:
        return f"(an unprintable {type(message).__name__})"


def _locations(trace: TracebackType | None) -> str:
    """The innermost frames outside the SDK. The sandbox has no source files to quote."""
    lines = []
    while trace:
        code = trace.tb_frame.f_code
        if not code.co_filename.startswith((_SDK_FOLDER, "<frozen ")):
            file = os.path.basename(code.co_filename)
            lines.append(f"\n  {file}, line {trace.tb_lineno}, in {code.co_name}")
        trace = trace.tb_next
    return "\n" + "".join(lines[-10:]) if lines else ""
