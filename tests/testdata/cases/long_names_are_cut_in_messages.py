"""The C's formats cut some names short, by bytes."""

for name in "A" * 300, "é" * 300, "x" + "é" * 300:
    thing = type(name, (), {"__await__": lambda self, name=name: type(name, (), {})()})

    async def wait(x):
        await x

    for value in thing(), type(name, (), {})():
        try:
            wait(value).send(None)
        except TypeError as error:
            print(len(str(error)), ascii(str(error)[-12:]))

    def g():
        yield

    try:
        g().throw(type(name, (), {})())
    except TypeError as error:
        print(len(str(error)))
