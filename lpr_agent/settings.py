"""Parameters, each written once: the declaration feeds ROS, validation and the reference page."""

import dataclasses
import difflib
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Self

from lpr_agent.errors import LprError

_DEEPEST = 7  # YAML's aliases can nest without end


@dataclasses.dataclass(frozen=True)
class Parameter:
    default: Any
    description: str
    low: float | None = None
    high: float | None = None
    choices: Sequence[str] = ()
    fixed_length: bool = True
    fault: Callable[[Any], str | None] | None = None  # says what is wrong with a whole list
    live: bool = False  # whether it may change while a node runs

    @property
    def kind(self) -> Any:
        """Of the value, or of a list's items."""
        items = self.default if isinstance(self.default, tuple) else (self.default,)
        return type(items[0]) if items else str

    @property
    def constraint(self) -> str:
        """The range or the choices in words, if it has either."""
        if self.low is not None:
            return f"from {self.low:g} to {self.high:.10g}"
        return f"one of {', '.join(self.choices)}" if self.choices else ""

    def check(self, name: str, value: Any) -> Any:
        """The value in the default's type, or an error that says what is wrong with it."""
        if not isinstance(self.default, tuple):
            return self._check_scalar(name, value)
        if isinstance(value, str) or not isinstance(value, Sequence):
            raise LprError(f"parameter {name} must be a list, not {value!r}")
        if self.default and not value:
            raise LprError(f"parameter {name} cannot be an empty list, which ROS takes for no value")
        if self.fixed_length and self.default and len(value) != len(self.default):
            raise LprError(f"parameter {name} must have {len(self.default)} values, not {len(value)}")
        items = tuple(self._check_scalar(name, item) for item in value)
        if self.fault and (fault := self.fault(items)):
            raise LprError(f"parameter {name} cannot be {list(items)}: {fault}")
        return items

    def _check_scalar(self, name: str, value: Any) -> Any:
        kind = self.kind
        if kind is float and type(value) is int:
            value = float(value)
        if kind is int and type(value) is float and value.is_integer():
            value = int(value)
        if type(value) is not kind or (kind is float and not math.isfinite(value)):
            wanted = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}[kind]
            raise LprError(f"parameter {name} must be {wanted}, not {value!r}")
        if self.low is not None and self.high is not None and not self.low <= value <= self.high:
            raise LprError(f"parameter {name} must be {self.constraint}, not {value:g}")
        if self.choices and value not in self.choices:
            raise LprError(f"parameter {name} must be {self.constraint}, not {value!r}")
        return value


def parameter(default: Any, description: str, low: float | None = None, high: float | None = None, **more: Any) -> Any:
    """A field of a Settings class. A tuple default makes a list; an empty one, a list of text."""
    return dataclasses.field(default=default, metadata={"spec": Parameter(default, description, low, high, **more)})


@dataclasses.dataclass(frozen=True)
class Settings:
    """A frozen dataclass of `parameter` fields, and of other Settings, whose names become dotted prefixes."""

    LIVE: ClassVar[bool] = False  # whether its own fields may change while a node runs

    def parameters(self, prefix: str = "") -> Iterator[tuple[str, Parameter, Any]]:
        """Each parameter's dotted name, declaration and value."""
        for field in dataclasses.fields(self):
            value = getattr(self, field.name)
            if isinstance(value, Settings):
                yield from value.parameters(f"{prefix}{field.name}.")
            else:
                yield (
                    prefix + field.name,
                    dataclasses.replace(field.metadata["spec"], live=self._is_live(field.name)),
                    value,
                )

    def _is_live(self, name: str) -> bool:
        """The class that declares a field has the say."""
        return next(vars(kind).get("LIVE", False) for kind in type(self).__mro__ if name in vars(kind))

    def updated(self, values: Mapping[str, Any]) -> Self:
        """A copy with the values, given by dotted name, checked and applied."""
        specs = {name: spec for name, spec, _ in self.parameters()}
        for name in values:
            if any(known.startswith(f"{name}.") for known in specs):
                raise LprError(f"{name} is a group of parameters, and cannot be {values[name]!r}")
            if name not in specs:
                raise LprError(f"unknown parameter {name}{suggestion(name, list(specs))}")
        return self._replaced({name: specs[name].check(name, value) for name, value in values.items()}, "")

    def _replaced(self, values: Mapping[str, Any], prefix: str) -> Self:
        changes: dict[str, Any] = {}
        for field in dataclasses.fields(self):
            value, name = getattr(self, field.name), prefix + field.name
            changes[field.name] = (
                value._replaced(values, f"{name}.") if isinstance(value, Settings) else values.get(name, value)
            )
        return dataclasses.replace(self, **changes)


def flatten(values: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Nested groups, as a parameter file has them, by dotted name."""
    for key, value in values.items():
        if isinstance(value, Mapping) and prefix.count(".") < _DEEPEST:
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def suggestion(name: str, known: Sequence[str]) -> str:
    """The tail of an error about a misspelt name."""
    close = difflib.get_close_matches(name, known, n=1) or [full for full in known if full.endswith(f".{name}")]
    return f" (did you mean {close[0]}?)" if close else ""
