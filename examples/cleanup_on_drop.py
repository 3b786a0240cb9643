"""Dropping the last reference to a suspended generator closes it, at once."""


def lines(name):
    print("open", name)
    try:
        yield from ["one", "two", "three"]
    finally:
        print("close", name)


for line in lines("abandoned by break"):
    print("read", line)
    break
print("after the loop")

kept = lines("still suspended at exit")
print("read", next(kept))
