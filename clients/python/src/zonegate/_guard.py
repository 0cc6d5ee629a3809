import contextlib
import functools
import inspect
from collections.abc import Callable, Collection
from inspect import BoundArguments, Parameter
from typing import Any, ParamSpec, TypeVar, cast, get_type_hints

from ._client import Session
from ._errors import failing_closed
from ._records import is_pydantic_field
from ._running import Outcome, run
from ._waiting import finish

P = ParamSpec("P")
T = TypeVar("T")


def guard(
    session: Session | Callable[[], Session], *, name: str | None = None, unchecked: Collection[str] = ()
) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Puts a sync or async function behind the gate. A call of it raises `Refusal` unless it may run.

    Args:
        session: A session, or a function that gives the current one, such as a `ContextVar`'s `get`.
        name: The tool's name in grants and declarations. The default is the function's.
        unchecked: Parameters that the host fills, and never the model. They are passed as they are, as is `self`.
    """
    if inspect.isfunction(session) and _needs_arguments(session):
        raise TypeError("Write @guard(session). A function that gives the session takes no arguments.")

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        tool = name or function.__name__
        if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
            raise TypeError(f"{tool} is a generator, whose items could not be reported. Return a list.")
        signature = inspect.signature(function)
        skipped = {*unchecked, *({"self", "cls"} & set(list(signature.parameters)[:1]))}
        if unknown := skipped - set(signature.parameters):
            raise TypeError(f"{tool} has no parameter {', '.join(sorted(unknown))}")
        is_async = inspect.iscoroutinefunction(function) or inspect.iscoroutinefunction(type(function).__call__)

        async def call(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Outcome:
            bound = signature.bind_partial(*args, **kwargs)
            _apply_defaults(bound, function)
            with failing_closed(tool):
                current = session if isinstance(session, Session) else session()
                gate = current.aio if is_async else current._sync
                permit = await gate.authorize(tool, _by_name(bound, skipped))
            _replace(bound, skipped, permit.args)
            return await run(gate, permit, lambda: function(*bound.args, **bound.kwargs))

        async def guarded_async(*args: Any, **kwargs: Any) -> Any:
            return (await call(args, kwargs)).unwrap()

        def guarded(*args: Any, **kwargs: Any) -> Any:
            return finish(call(args, kwargs)).unwrap()

        return cast(Callable[P, T], functools.wraps(function)(guarded_async if is_async else guarded))

    return decorate


def _needs_arguments(function: Callable[..., Any]) -> bool:
    return any(parameter.default is Parameter.empty for parameter in inspect.signature(function).parameters.values())


def _apply_defaults(bound: BoundArguments, function: Callable[..., Any]) -> None:
    """A pydantic `Field()` gives its default here, so that the tool gets the very value that was checked."""
    given = set(bound.arguments)
    bound.apply_defaults()
    for name in bound.signature.parameters:
        if name in given or (name in bound.arguments and not is_pydantic_field(bound.arguments[name])):
            continue
        field = bound.arguments.get(name)
        if field is None or field.is_required():
            field = _annotated_field(function, bound.signature.parameters[name])
        if field is None:
            raise TypeError(f"missing a required argument: {name!r}")
        takes_data = getattr(field, "default_factory_takes_validated_data", False)
        options = {"validated_data": dict(bound.arguments)} if takes_data else {}
        bound.arguments[name] = field.get_default(call_default_factory=True, **options)


def _annotated_field(function: Callable[..., Any], parameter: Parameter) -> Any:
    """The `Field()` with a default in `Annotated[…]`, if there is one."""
    hint = parameter.annotation
    if isinstance(hint, str):
        with contextlib.suppress(NameError):
            hint = get_type_hints(function, include_extras=True).get(parameter.name)
    fields = [each for each in getattr(hint, "__metadata__", ()) if is_pydantic_field(each)]
    return next((field for field in reversed(fields) if not field.is_required()), None)


def _is_keywords(bound: BoundArguments, name: str) -> bool:
    return bound.signature.parameters[name].kind is Parameter.VAR_KEYWORD


def _by_name(bound: BoundArguments, skipped: set[str]) -> dict[str, Any]:
    """The members of `**kwargs` stand beside the other arguments, where a declaration looks for them."""
    named: dict[str, Any] = {}
    for name, value in bound.arguments.items():
        if name not in skipped:
            members = value if _is_keywords(bound, name) else {name: value}
            if twice := named.keys() & members.keys():
                raise TypeError(f"Two arguments are named {min(twice)}.")
            named |= members
    return named


def _replace(bound: BoundArguments, skipped: set[str], checked: dict[str, Any]) -> None:
    for name, value in bound.arguments.items():
        if name not in skipped:
            bound.arguments[name] = {key: checked[key] for key in value} if _is_keywords(bound, name) else checked[name]
