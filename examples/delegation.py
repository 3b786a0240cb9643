"""close() travels down a `yield from`, and the cleanup runs from the inside out."""


def inner():
    try:
        yield "first"
        yield "second"
    finally:
        print("inner cleans up")


def outer():
    try:
        yield from inner()
    except GeneratorExit:
        return "outer's last word"


generator = outer()
print(next(generator))
print(generator.close())
