"""C's NULL, for where None is a value: an unset variable, or an argument left out."""

from internal.host.memory import conceal


class Null:
    def __repr__(self) -> str:
        return "NULL"


NULL = conceal(Null())  # Hide NULL from gc: a guest that stored it would unset its variable.
