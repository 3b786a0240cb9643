def doubler():
    try:
        number = yield "ready"
        yield 2 * number
    except KeyError:
        yield "caught"


g = doubler()
next(g)
g.send(21)
g.throw(KeyError)
g.close()
