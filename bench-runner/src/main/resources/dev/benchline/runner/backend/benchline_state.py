"""Finds the state that a call changes, so that it can be restored before the next call.

That is whatever can be reached from the arguments, the function and the project's modules:
attributes, globals, closures, containers, arrays and random generators.
"""

import collections
import contextlib
import functools
import os
import random
import re
import sys
import types
from collections.abc import Callable, Iterable, Iterator, MutableMapping
from typing import Any

import benchline_imports
import numpy as np
from benchline_program import MODULE, seed

ATOMS = frozenset({int, float, complex, bool, str, bytes, type(None)})
# Compilers keep their caches in such objects.
COMPILERS = re.compile(r"(jax|jaxlib|triton|torch\._\w+|torch\.(fx|cuda))\b")
# The store, which holds these, may be in the project.
NOT_OWN = [os.path.dirname(__file__), *benchline_imports.GENERATED]
MISSING: Any = object()


def is_name(key: object) -> bool:
    return isinstance(key, str) and key.isidentifier() and key != "cell_contents"


class Saved:
    """The content of one mutable object."""

    # What to call its changes in a note; nothing for those that go without saying.
    names: Iterable[str] = ()

    def has_changed(self) -> bool:
        raise NotImplementedError

    def restore(self) -> None:
        raise NotImplementedError


class SavedValue(Saved):
    def __init__(self, read: Callable[[], Any], write: Callable[[Any], object]) -> None:
        self.read = read
        self.write = write
        self.before = read()

    def has_changed(self) -> bool:
        return repr(self.read()) != repr(self.before)

    def restore(self) -> None:
        self.write(self.before)


class SavedArray(Saved):
    def __init__(self, array: Any) -> None:
        self.array = array
        self.before = np.array(array[...])

    def has_changed(self) -> bool:
        return bool(np.asarray(self.array[...]).tobytes() != self.before.tobytes())

    def restore(self) -> None:
        self.array[...] = self.before


class SavedItems(Saved):
    """A list, a deque or a set."""

    def __init__(self, name: str, items: Any) -> None:
        self.names = [name]
        self.items = items
        self.before = list(items)

    def has_changed(self) -> bool:
        return list(map(id, self.items)) != list(map(id, self.before))

    def restore(self) -> None:
        self.items.clear()
        (self.items.update if isinstance(self.items, set) else self.items.extend)(self.before)


class SavedEntries(Saved):
    """A dictionary, or the attributes of an object."""

    def __init__(self, name: str, entries: MutableMapping[Any, Any]) -> None:
        self.name = name
        self.entries = entries
        self.before = dict(entries.items())

    def changed_keys(self) -> list[Any]:
        now = dict(self.entries.items())
        keys = {**self.before, **now}
        return [k for k in keys if now.get(k, MISSING) is not self.before.get(k, MISSING)]

    def has_changed(self) -> bool:
        keys = self.changed_keys()
        self.names = [k if is_name(k) else self.name for k in keys]
        return bool(keys)

    def restore(self) -> None:
        for key in self.changed_keys():
            if key in self.before:
                self.entries[key] = self.before[key]
            else:
                del self.entries[key]


class Attributes(MutableMapping[str, Any]):
    """Those of an object whose __dict__ is missing or not to be written as a whole."""

    def __init__(self, owner: object, names: Callable[[], Iterable[str]], read: Any) -> None:
        self.owner = owner
        self.names = names
        self.read = read

    def __getitem__(self, name: str) -> Any:
        try:
            return self.read(name)
        except (AttributeError, ValueError) as unset:
            raise KeyError(name) from unset

    def __setitem__(self, name: str, value: Any) -> None:
        setattr(self.owner, name, value)

    def __delitem__(self, name: str) -> None:
        delattr(self.owner, name)

    def __iter__(self) -> Iterator[str]:
        return iter([n for n in self.names() if not n.startswith("__") and n in self])

    def __len__(self) -> int:
        return sum(1 for _ in self)


def is_own(module: object) -> bool:
    file = getattr(module, "__dict__", {}).get("__file__")
    return module is sys.modules[MODULE] or (
        isinstance(file, str)
        and file.startswith(benchline_imports.SIDE)
        and not any(benchline_imports.is_in(file, f) for f in NOT_OWN)
        and benchline_imports.is_own(file)
    )


def namespaces(item: Any) -> Iterator[MutableMapping[str, Any]]:
    """Where an object keeps its attributes, unless they are Python's or a compiler's business."""
    kind = type(item)
    package = str(kind.__module__)
    if issubclass(kind, types.ModuleType):
        if is_own(item):
            # Dynamo adds globals of its own, which must stay.
            names = list(vars(item))
            yield Attributes(item, lambda: names, vars(item).__getitem__)
    elif issubclass(kind, type):
        if is_own(sys.modules.get(item.__module__)):
            yield Attributes(item, lambda: list(vars(item)), vars(item).__getitem__)
    elif kind is types.CellType:
        yield Attributes(item, lambda: ["cell_contents"], item.__getattribute__)
    elif kind is types.FunctionType:
        if is_own(sys.modules.get(item.__module__)):
            yield vars(item)
    elif kind is types.SimpleNamespace or not (
        COMPILERS.match(package)
        or (package.partition(".")[0] in sys.stdlib_module_names and not is_own_class(kind))
    ):
        with contextlib.suppress(AttributeError):
            yield object.__getattribute__(item, "__dict__")
        slots = [
            name
            for base in kind.__mro__
            if "__slots__" in vars(base)
            for name, member in vars(base).items()
            if type(member) is types.MemberDescriptorType
        ]
        if slots:
            yield Attributes(item, lambda: slots, functools.partial(object.__getattribute__, item))


def is_own_class(kind: type) -> bool:
    return is_own(sys.modules.get(kind.__module__))


def fixed_parts(item: Any) -> Iterable[Any]:
    """What an object refers to for good."""
    kind = type(item)
    if issubclass(kind, tuple):
        return list(item)
    if kind is types.MethodType:
        return [item.__self__, item.__func__]
    if kind is functools.partial:
        return [item.func, item.args, item.keywords]
    if kind is types.FunctionType and is_own(sys.modules.get(item.__module__)):
        return [item.__closure__, item.__defaults__, item.__kwdefaults__]
    if COMPILERS.match(str(kind.__module__)) and hasattr(item, "__dict__"):
        # The function or module inside a compiled one.
        return [vars(item).get("__wrapped__"), vars(item).get("_modules")]
    return []


def save_numpy_or_random(item: Any) -> Saved | None:
    kind = type(item)
    if kind is np.ndarray and item.flags.writeable:
        return SavedArray(item)
    if kind is random.Random:
        return SavedValue(item.getstate, item.setstate)
    if kind is np.random.RandomState:
        return SavedValue(item.get_state, item.set_state)
    if kind is np.random.Generator:
        bits = item.bit_generator
        return SavedValue(lambda: bits.state, functools.partial(setattr, bits, "state"))
    return None


class Snapshot:
    def __init__(
        self, roots: list[Any], save: Callable[[Any], Saved | None], known: Iterable[int] = ()
    ) -> None:
        """`save` is asked first for each object. Those whose ids are `known` are left out."""
        self.saved: list[Saved] = []
        # It holds the objects, so that their ids are not used again.
        self.seen: dict[int, Any] = dict.fromkeys(known)
        pending: list[tuple[str, Any]] = [("an argument", root) for root in roots]
        while pending:
            name, item = pending.pop()
            if type(item) in ATOMS or id(item) in self.seen:
                continue
            self.seen[id(item)] = item
            if (saved := save(item)) is not None:
                self.saved.append(saved)
                continue
            if issubclass(type(item), list | set | collections.deque):
                self.saved.append(SavedItems(name, item))
                pending += [(name, part) for part in item if type(part) not in ATOMS]
            own_entries = [item] if issubclass(type(item), dict) else []
            for entries in [*own_entries, *namespaces(item)]:
                self.saved.append(SavedEntries(name, entries))
                pending += [(k if is_name(k) else name, v) for k, v in entries.items()]
            pending += [(name, part) for part in fixed_parts(item)]

    def changed(self) -> list[Saved]:
        return [saved for saved in self.saved if saved.has_changed()]


class State:
    """Makes the first calls, and keeps the earlier content of what they change."""

    def __init__(
        self, roots: list[Any], call: Callable[[], object], save: Callable[[Any], Saved | None]
    ) -> None:
        self.changed: list[Saved] = []
        roots = [*filter(is_own, list(sys.modules.values())), *roots]

        def observe_call() -> Snapshot:
            snapshot = Snapshot(roots, lambda item: save(item) or save_numpy_or_random(item))
            seed()
            call()
            self.changed = snapshot.changed()
            return snapshot

        start = observe_call()
        written = [
            (s, k) for s in self.changed if type(s) is SavedEntries for k in s.changed_keys()
        ]
        if any(saved.before.get(key) is None for saved, key in written):
            self.keep_initialisation(start, written, call)
            self.restore()
            del start
            observe_call()

    def keep_initialisation(
        self, start: Snapshot, written: list[tuple[SavedEntries, Any]], call: Callable[[], object]
    ) -> None:
        """An entry that only the first call writes, such as a lazily built table, is set-up."""
        after_first = []
        for saved, key in written:
            value = saved.entries.get(key, MISSING)
            parts = Snapshot([value], lambda _: None, start.seen)
            after_first.append((saved, key, value, len(saved.entries), parts))
        call()
        for saved, key, value, size, parts in after_first:
            is_settled = saved.entries.get(key, MISSING) is value and len(saved.entries) == size
            if is_settled and not parts.changed():
                saved.before[key] = value
                if value is MISSING:
                    del saved.before[key]
        self.changed = start.changed()

    def restore(self) -> None:
        for saved in self.changed:
            saved.restore()
        seed()

    def notes(self) -> list[str]:
        names = sorted({name for saved in self.changed for name in saved.names})
        listed = ", ".join(names[:3]) + (", ..." if names[3:] else "")
        return [f"state restored before each call: {listed}"] if names else []
