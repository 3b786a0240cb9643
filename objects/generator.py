"""The generator type (genobject.c:812-913): which function stands behind each name."""

from internal.host.disguise import awaitable_as_itself, passes_for
from internal.host.slots import (
    GetSet,
    destructor,
    iternext,
    meth_noargs,
    meth_o,
    meth_varargs,
    plain,
    self_iter,
)
from objects.attributes import (
    gen_get_name,
    gen_get_qualname,
    gen_getcode,
    gen_getframe,
    gen_getrunning,
    gen_getsuspended,
    gen_getyieldfrom,
    gen_repr,
    gen_set_name,
    gen_set_qualname,
    gen_sizeof,
)
from objects.close import GeneratorClose
from objects.finalize import Finalize, gen_dealloc
from objects.genobject import PyGenObject
from objects.send import GeneratorSend, gen_iternext
from objects.throw import GeneratorThrow

NAMES = {
    "__name__": GetSet(gen_get_name, gen_set_name),
    "__qualname__": GetSet(gen_get_qualname, gen_set_qualname),
}


@passes_for("generator", **NAMES)
class Generator(PyGenObject):
    """`PyGen_Type`."""

    __slots__ = ()

    gi_yieldfrom = GetSet(gen_getyieldfrom)
    gi_running = GetSet(gen_getrunning)
    gi_frame = GetSet(gen_getframe)
    gi_suspended = GetSet(gen_getsuspended)
    gi_code = GetSet(gen_getcode)

    send = meth_o(GeneratorSend)
    throw = meth_varargs(GeneratorThrow)
    close = meth_noargs(GeneratorClose)
    __sizeof__ = meth_noargs(gen_sizeof)

    __del__ = destructor(gen_dealloc)
    __repr__ = plain(gen_repr)
    __iter__ = self_iter()
    __next__ = iternext(gen_iternext)
    Finalize = Finalize


@awaitable_as_itself
@passes_for("generator")
class IterableCoroutine(Generator):
    """A generator marked by `types.coroutine`.

    The C has no such type, only a flag on the code. The host's own `await` does not look for that
    flag on our objects, so they need a type that it accepts.
    """

    __slots__ = ()
