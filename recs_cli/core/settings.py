"""Strict settings, layered from YAML files and overrides. Defaults live in `configs/` alone."""

import math
import sys
import unicodedata
import warnings
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

import msgspec
from msgspec import Meta, inspect

from recs_cli.core.defaults import defaults
from recs_cli.core.errors import UsageError, unknown_choice
from recs_cli.core.keys import normalised_key
from recs_cli.core.paths import user_folder
from recs_cli.core.upgrade import ConfigWarning, refuse_retired, upgraded

Count = Annotated[int, Meta(ge=0, le=10**15)]
PositiveInt = Annotated[int, Meta(ge=1, le=10**15)]
Positive = Annotated[float, Meta(gt=0)]
NonNegative = Annotated[float, Meta(ge=0)]
Share = Annotated[float, Meta(ge=0, le=1)]

_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_ANY_CASE = ("method", "evaluate.methods")
_BOUNDS = {">=": "of at least", "<=": "of at most", ">": "above", "<": "below"}
_NOTHING = ("", "~", "null")


class Block(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A group of parameters. A ValueError from `__post_init__` reaches users as a usage error."""


class Evaluation(Block, frozen=True):
    """What each system's `evaluate` block holds at least."""

    methods: list[str]
    sweep: dict[str, list[str]]


class Settings(Block, frozen=True):
    """The parameters that all systems have. Each system adds its own in a subclass."""

    system: ClassVar[str]

    data: str
    seed: Annotated[int, Meta(ge=0, lt=2**32)]
    workers: Annotated[int, Meta(ge=1, le=256)] | None
    cluster: str | None
    columns: dict[str, str | None]
    encoding: str | None
    separator: str | None
    decimal: Literal[".", ","] | None
    date_order: Literal["dmy", "mdy", "ymd"] | None
    sheet: str | None

    @classmethod
    def load(
        cls,
        overrides: Mapping[str, Any] | None = None,
        /,
        config: str | Path | None = None,
        **values: Any,
    ) -> Self:
        """Settings from layers, of which the later wins.

        Args:
            overrides: Values by dotted key, such as `{"filters.genres": ["comedy"]}`.
            config: A YAML or JSON file. It is laid over the defaults and the system's file in the
                user's config folder, and under `overrides`.
            **values: Top-level parameters, such as `k=5`. They win over all the rest.

        Returns:
            Checked, frozen settings. A file that names a renamed or retired parameter still
            opens, with a `ConfigWarning`.

        Raises:
            UsageError: A key is unknown or a value is bad.
            DataError: A config file can't be read.
        """
        shape = _shape(cls)
        tree = _merged(shape, {}, defaults(cls.system), "")
        for path in cls.files(config):
            from recs_cli.core.yaml_text import read_config

            try:
                content, notes = upgraded(read_config(path), cls.system)
                tree = _merged(shape, tree, content, "")
            except UsageError as error:
                raise UsageError(f"{path}: {error}") from None
            for note in notes:
                warnings.warn(f"{path.name}: {note}", ConfigWarning, stacklevel=2)
        return cls._built(tree, {**(overrides or {}), **values})

    @classmethod
    def files(cls, config: str | Path | None = None) -> list[Path]:
        """The user's config files that `load` reads, in order."""
        own = user_folder("config") / f"{cls.system}.yaml"
        paths = [own] if own.is_file() else []
        return [*paths, Path(config).expanduser()] if config else paths

    def change(self, overrides: Mapping[str, Any]) -> Self:
        """A copy with some dotted keys set, checked like any other."""
        return self._built(self.params(), overrides)

    def params(self) -> dict[str, Any]:
        """Every parameter, in the shape that `--config` takes."""
        tree: dict[str, Any] = msgspec.to_builtins(self)
        return tree

    def value(self, key: str) -> Any:
        """The parameter at a dotted key."""
        found: Any = self.params()
        for part in key.split("."):
            found = found[part]
        return found

    def reading(self) -> list[Any]:
        """The parameters that change how tables are read: part of any cache key for one."""
        return [
            self.columns,
            self.encoding,
            self.separator,
            self.decimal,
            self.date_order,
            self.sheet,
        ]

    @classmethod
    def _built(cls, tree: dict[str, Any], overrides: Mapping[str, Any]) -> Self:
        shape = _shape(cls)
        for key, value in overrides.items():
            refuse_retired(key, cls.system)
            for part in reversed(key.split(".")):
                value = {part: value}
            tree = _merged(shape, tree, value, "")
        try:
            return msgspec.convert(tree, cls, strict=False)
        except msgspec.ValidationError as error:
            problem, _, place = str(error).replace("`", "").partition(" - at $.")
            place, problem = place.partition("[")[0], _in_plain_words(problem)
            raise UsageError(f"Bad value for {place}: {problem}." if place else problem) from None


def _in_plain_words(problem: str) -> str:
    """msgspec's `Expected int >= 1` as `give a whole number of at least 1`."""
    match problem.split():
        case ["Expected", "int" | "float" as kind, sign, bound] if sign in _BOUNDS:
            number = "a whole number" if kind == "int" else "a number"
            return f"give {number} {_BOUNDS[sign]} {bound.removesuffix('.0')}"
    return problem


def assignment(text: str, option: str) -> tuple[str, str]:
    """The two sides of `KEY=VALUE`, as typed after `option`."""
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise UsageError(f"{option} takes KEY=VALUE, not '{text}'.")
    return key.strip(), value.strip() or value  # a lone tab or space is a value: a separator


@cache
def _shape(kind: type) -> inspect.Type:
    return inspect.type_info(kind)


def _merged(shape: inspect.Type, old: Any, new: Any, key: str) -> Any:
    """`new` laid over `old`, each value converted to the type that `shape` gives its key."""
    if not isinstance(shape, inspect.StructType | inspect.DictType):
        return _converted(shape, new, key)
    if new is None or new in _NOTHING:
        return old or {}
    if isinstance(new, str):
        new = _inline(new, key)
    if not isinstance(new, Mapping):
        inner = f"{key}.{next(iter(old or ['KEY']))}=VALUE" if key else "'key: value' lines"
        raise UsageError(f"{key or 'The file'} holds a group of parameters. Write {inner}.")
    tree = dict(old or {})
    for raw, value in new.items():
        name = str(raw).strip()
        if isinstance(shape, inspect.DictType):
            inside = shape.value_type
            if key == "columns" and old and name not in old:
                raise unknown_choice("column role", name, old)
        else:
            fields = {field.name: field.type for field in shape.fields}
            name, _, deeper = name.partition(".")
            name, value = normalised_key(name), {deeper: value} if deeper else value
            if name not in fields:
                prefix = f"{key}." if key else ""
                raise unknown_choice("parameter", prefix + name, (prefix + f for f in fields))
            inside = fields[name]
        tree[name] = _merged(inside, tree.get(name), value, f"{key}.{name}".lstrip("."))
    return tree


def _inline(text: str, key: str) -> Any:
    """A `[list]` or `{mapping}` typed on the command line."""
    if not text.startswith(("[", "{")):
        return text
    from recs_cli.core.yaml_text import YAMLError, parse

    try:
        return parse(text)
    except YAMLError:
        raise UsageError(f"Bad value for {key}: '{text}' is not a valid YAML list.") from None


def _converted(shape: inspect.Type, value: Any, key: str) -> Any:
    """A value as its type wants it. What can't be converted is left for msgspec to refuse."""
    if "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame):
        from recs_cli.core.frames import saved_frame

        return saved_frame(value)
    options = shape.types if isinstance(shape, inspect.UnionType) else (shape,)
    kinds = {type(option): option for option in options}
    word = unicodedata.normalize("NFKC", value).strip().lower() if isinstance(value, str) else None
    empty = value is None or (word in _NOTHING and not (key == "separator" and value.isspace()))
    if empty and inspect.NoneType in kinds:
        return None
    for option in options:
        if isinstance(option, inspect.ListType | inspect.VarTupleType):
            items = [] if empty else _items(value, key)
            return [_converted(option.item_type, item, key) for item in items]
        if isinstance(option, inspect.LiteralType):
            for choice in option.values:
                if str(choice).lower() == (word or str(value)):
                    return choice
    if empty or isinstance(value, Mapping | list | tuple):
        raise UsageError(f"{key} needs one value.")
    if inspect.BoolType in kinds and word in _TRUTH:
        return _TRUTH[word]
    if inspect.IntType in kinds or inspect.FloatType in kinds:
        return _number(word or value, key, whole=inspect.IntType in kinds)
    if inspect.StrType in kinds:
        return word if word and key in _ANY_CASE else str(value)
    if isinstance(literal := kinds.get(inspect.LiteralType), inspect.LiteralType):
        raise unknown_choice(key, str(value), map(str, literal.values))
    return value


def _items(value: Any, key: str) -> list[Any]:
    items = _inline(value, key) if isinstance(value, str) else value
    if isinstance(items, str):
        return [part.strip() for part in items.split(",") if part.strip()]
    return list(items) if isinstance(items, list | tuple) else [items]


def _number(value: Any, key: str, whole: bool) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise UsageError(f"Bad value for {key}: '{value}' is not a number, such as 2 or 0.5.")
    # Where both kinds are allowed, `1` is a count and `1.0` a share.
    return int(number) if whole and number.is_integer() and "." not in str(value) else number
