"""Finds the class that `module:Class` names. The working directory is searched first."""

import hashlib
import importlib
import importlib.util
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

from cohabit._agent_runner import check_agent
from cohabit._errors import CohabitError
from cohabit._types import Agent


def _split(name: str) -> tuple[str, str]:
    module, _, kind = name.partition(":")
    if not all(word.isidentifier() for word in [*module.split("."), kind]):
        raise CohabitError(f"Name an agent as module:Class, as in my_agent:MyAgent, and not {name!r}.")
    return module, kind


def _find_top(name: str) -> ModuleSpec | None:
    here = os.getcwd()
    if sys.path[:1] != [here]:
        sys.path.insert(0, here)
    spec, own = importlib.util.find_spec(name), PathFinder.find_spec(name, [here])
    if (
        spec
        and own
        and own.origin
        and not (spec.origin and os.path.realpath(spec.origin) == os.path.realpath(own.origin))
    ):
        raise CohabitError(f"{own.origin} has the name of a module that Python has already loaded. Rename it.")
    return spec


def _find(module: str) -> ModuleSpec:
    """Finds a module without importing its parent packages, which importlib's find_spec would do."""
    top, *rest = module.split(".")
    spec = _find_top(top)
    for name in rest:
        spec = spec and PathFinder.find_spec(name, list(spec.submodule_search_locations or []))
    if spec and spec.origin:
        return spec
    advice = "Leave out .py." if module.endswith(".py") else "Check its name."
    raise CohabitError(f"There is no module {module} in {os.getcwd()}, or installed for {sys.executable}. {advice}")


def digest_of(name: str) -> str:
    """The SHA-256 of the module's source, whatever its line endings and encoding. The module is not imported."""
    module, _ = _split(name)
    spec = _find(module)
    loader: Any = spec.loader
    try:
        text = loader.get_source(spec.name)
    except ImportError:
        raise CohabitError(f"{spec.origin} cannot be read.") from None
    except (SyntaxError, UnicodeError):
        raise CohabitError(f"{spec.origin} is not UTF-8 text. Save it as that.") from None
    if text is None:
        raise CohabitError(f"{module} has no source text. Name a .py module that imports it.")
    return hashlib.sha256(text.encode()).hexdigest()


def load_agent(name: str) -> type[Agent]:
    module, kind = _split(name)
    _find(module)
    agent: type[Agent] | None = getattr(importlib.import_module(module), kind, None)
    if agent is None:
        raise CohabitError(f"{module} has no class {kind}.")
    try:
        check_agent(agent)
    except TypeError as error:
        raise CohabitError(str(error)) from None
    # A run reserves the seat for the class name that it was given, so an aliased class must take that name.
    return agent if agent.__name__ == kind else type(kind, (agent,), {})
