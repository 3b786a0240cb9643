"""Tools that rewrite a function's code object: a new local, a new name, new constants."""

import types


def count(limit):
    step = 1
    for n in range(0, limit, step):
        yield n * 10


def rebuilt(**changes):
    return types.FunctionType(count.__code__.replace(**changes), globals())


code = count.__code__
print(list(rebuilt(co_varnames=(*code.co_varnames, "extra"), co_nlocals=code.co_nlocals + 1)(3)))
print(list(rebuilt(co_varnames=("stop", *code.co_varnames[1:]))(stop=2)))
print(list(rebuilt(co_name="other")(2)))
