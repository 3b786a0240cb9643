"""send() pushes values through a chain of generators, and close() collects the result."""


def average():
    total = count = 0
    try:
        while True:
            total += yield
            count += 1
    except GeneratorExit:
        return total / count


def only_numbers(target):
    try:
        while True:
            word = yield
            if word.isdigit():
                target.send(int(word))
            else:
                print("skipping", word)
    except GeneratorExit:
        return target.close()


def started(generator):
    next(generator)
    return generator


pipeline = started(only_numbers(started(average())))
for word in ["3", "four", "5", "10"]:
    pipeline.send(word)
print("average", pipeline.close())
