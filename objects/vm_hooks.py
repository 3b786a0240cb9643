"""What `objects` needs from `vm`.

The import may only run the other way. `vm/eval_gen.py` fills these in when it is loaded.
"""

from collections.abc import Callable

from objects.runtime import Error, Stolen
from objects.structs import PyGenObject
from objects.typeobject import SendResult

# ours: a hook for `vm.GenSendEx`
GenSendEx: Callable[[PyGenObject, object, Stolen[Error], bool], SendResult]
# ours: a hook for `vm.GenClose`
GenClose: Callable[[object], Error]
# ours: a hook for `vm.SetException`
SetException: Callable[[Stolen[object], Stolen[object]], BaseException]
