def first_heat():
    return -1


def accelerate(frame, instruction):
    pass
