"""Closing a delegate when memory runs out in the mirror's own code.

The mirror returns its errors, and does not expect one to be raised. A generator is marked as
running while its delegate is closed, so a raised error would leave it so for ever.
"""

from objects import vm_hooks
from objects.runtime import Error
from vm.eval_gen import GenClose


def _close_delegate(yf: object) -> Error:
    try:
        return GenClose(yf)
    except BaseException as err:
        return err


vm_hooks.GenClose = _close_delegate
