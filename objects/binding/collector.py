"""Makes `gc.get_referents` and `gc.get_referrers` see each of our objects as one object.

In CPython a generator holds its variables itself. Ours has a `Frame`, which has a cell for each.
Libraries test for reference cycles by asking who refers to an object, and expect the generator.
"""

import gc
from functools import update_wrapper

from internal.host.frames import NAMESPACE
from internal.host.memory import address_of
from internal.host.stack import own_argument_tuples
from objects.runtime import _PyThreadState_GET
from objects.runtime.abstract import OWN_SLOTS
from objects.structs import PyGenObject

_get_referents, _get_referrers = gc.get_referents, gc.get_referrers


def patch_collector() -> None:
    gc.get_referents = update_wrapper(get_referents, _get_referents)
    gc.get_referrers = update_wrapper(get_referrers, _get_referrers)


def get_referents(*objects: object) -> list[object]:
    found = _get_referents(*objects)
    if not [o for o in objects if _is_ours(o)]:
        return found
    return [referent for o in objects for referent in _referents(o)]


def get_referrers(*objects: object) -> list[object]:
    ours = own_argument_tuples(_PyThreadState_GET())  # such as those of a throw() in progress
    found = [referrer for referrer in _get_referrers(*objects) if address_of(referrer) not in ours]
    owners, wanted = _owners_of_parts(), set(map(address_of, objects))
    referrers = {}
    for referrer in found:
        owner = owners.get(address_of(referrer), referrer)
        if owner is referrer or not wanted.isdisjoint(map(address_of, _referents(owner))):
            referrers[address_of(owner)] = owner
    return [*referrers.values()]


def _is_ours(o: object) -> bool:
    return type(type(o)) is type and type(o) in OWN_SLOTS


def _referents(o: object) -> list[object]:
    if not _is_ours(o):
        return _get_referents(o)
    found: list[object] = []
    try:
        OWN_SLOTS[type(o)]["tp_traverse"](o, found.append)
    except AttributeError:  # It is being made or freed, and lacks some of its fields.
        pass
    return found


def _owners_of_parts() -> dict[int, PyGenObject]:
    """By address, each object that is part of a generator, and that generator."""
    owners = {}
    for gen in _get_referrers(*OWN_SLOTS):  # An instance refers to its class.
        if _is_ours(gen) and hasattr(gen, "gi_iframe"):
            frame = gen.gi_iframe
            cells = frame.fast[:NAMESPACE]
            for part in gen.gi_exc_state, frame, frame.stack, frame.fast, *cells:
                owners[address_of(part)] = gen
    return owners
