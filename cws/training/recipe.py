"""Recipes: frozen dataclasses filled from a TOML file and from options, checked before any work."""

import dataclasses
import difflib
import os
import tomllib
import types
import typing
from collections.abc import Mapping
from typing import Any, Literal, TypeVar

from cws.errors import InputError
from cws.files.reading import StrPath, read_blocks

Recipe = TypeVar("Recipe")


def load_recipe(defaults: Recipe, path: StrPath | None = None, **overrides: Any) -> Recipe:
    """`defaults`, overruled by the file at `path`, overruled by the overrides that are not None."""
    given = _checked(defaults, {k: value for k, value in overrides.items() if value is not None})
    if path is None:
        return _replaced(defaults, given)
    try:
        # Together, since a key in the file may need one of the overrides.
        written = _checked(defaults, tomllib.loads("".join(read_blocks(path, None))))
        return _replaced(defaults, written | given)
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"recipe {path}: {error}") from error


def require_types(recipe: object) -> None:
    """For `__post_init__`: refuse a value of the wrong type, or an unknown choice."""
    vars(recipe).update(_checked(recipe, vars(recipe)))


def require_range(recipe: object, low: float, high: float, *keys: str) -> None:
    """For `__post_init__`: refuse a value outside `low` to `high`."""
    for key in keys:
        value = getattr(recipe, key)
        if value is not None and not low <= value <= high:
            raise InputError(f"{key} is {value}; choose a value from {low:,} to {high:,}")


def _replaced(recipe: Any, values: Mapping[str, Any]) -> Any:
    return dataclasses.replace(recipe, **values)


def _checked(recipe: object, values: Mapping[str, Any]) -> dict[str, Any]:
    """The values as a recipe holds them: lists as tuples, and paths as text."""
    values = {k: os.fspath(v) if isinstance(v, os.PathLike) else v for k, v in values.items()}
    hints = typing.get_type_hints(type(recipe))
    for key, value in values.items():
        if key not in hints:
            close = difflib.get_close_matches(key, hints, n=1)
            advice = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(hints)}"
            raise InputError(f"unknown key {key!r}; {advice}")
        if not _fits(value, hints[key]):
            raise InputError(f"{key} is {value!r}; it must be {_describe(hints[key])}")
    return {key: tuple(v) if isinstance(v, list) else v for key, v in values.items()}


def _fits(value: Any, hint: Any) -> bool:
    origin, members = typing.get_origin(hint), typing.get_args(hint)
    if origin is Literal:
        return value in members
    if origin in (types.UnionType, typing.Union):
        return any(_fits(value, member) for member in members)
    if origin is tuple:
        return isinstance(value, list | tuple) and all(_fits(item, members[0]) for item in value)
    if origin is dict:
        return isinstance(value, dict) and all(_fits(item, members[1]) for item in value.values())
    hint = int | float if hint is float else hint
    return isinstance(value, hint) and (hint is bool or not isinstance(value, bool))


def _describe(hint: Any) -> str:
    origin, members = typing.get_origin(hint), typing.get_args(hint)
    if origin is Literal:
        return "one of " + ", ".join(map(str, members))
    if origin in (types.UnionType, typing.Union):
        return " or ".join(_describe(m) for m in members if m is not types.NoneType)
    if origin in (tuple, dict):
        shape, item = ("list", members[0]) if origin is tuple else ("table", members[1])
        return f"a {shape}, each item {_describe(item)}"
    return {bool: "true or false", int: "a whole number", float: "a number", str: "text"}[hint]
