"""Numbers the objects, and notices when each is gone."""

from collections.abc import Callable
from functools import partial
from itertools import count
from weakref import ref

from internal.recorder.describe import describe, plain_text
from internal.recorder.state import Subject, TracedFrame
from objects import PyGenObject


class Subjects:
    def __init__(self, only: str | None) -> None:
        self.only = only
        self.has_followed = False
        self.when_unreachable: Callable[[Subject, object], object] = lambda subject, ref: None
        """Is called when an object has been freed, or has been found in a cycle of garbage."""
        self._numbers = count(1)
        self._by_id: dict[int, Subject] = {}
        """A new object replaces the entry of a dead one."""

    def new(self, qualname: object) -> Subject:
        number, name = next(self._numbers), plain_text(qualname)
        wanted, _, wanted_number = (self.only or "").partition("#")
        names = "", name, name.rpartition(".")[2]
        is_followed = wanted in names and wanted_number in ("", str(number))
        self.has_followed |= is_followed
        return Subject(number, name, is_followed)

    def attach(self, subject: Subject, gen: PyGenObject) -> None:
        self._by_id[id(gen)] = subject
        if type(gen.gi_iframe) is TracedFrame:
            subject.frame_ref = ref(gen.gi_iframe, partial(self.when_unreachable, subject))

    def of(self, gen: PyGenObject) -> Subject:
        subject = self._by_id.get(id(gen))
        if subject is None:  # It was made before the trace began.
            subject = self.new(gen.gi_qualname)
        if subject.frame is None:  # The collector clears weak references before it finalizes.
            self.attach(subject, gen)
        return subject

    def label(self, gen: PyGenObject) -> str:
        return self.of(gen).label

    def describe(self, value: object) -> str:
        return describe(value, self.label)
