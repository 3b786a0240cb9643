"""Since Python 3.13, close() gives the value that the generator returns."""


def tally():
    total = 0
    try:
        while True:
            total += yield
    except GeneratorExit:
        return total


t = tally()
next(t)
t.send(7)
print("sent")
print("total", t.close())
