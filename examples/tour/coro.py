class Reply:
    def __await__(self):
        return (yield "request")


async def ask():
    return await Reply()


c = ask()
c.send(None)
try:
    c.send("reply")
except StopIteration as stop:
    print(stop.value)
