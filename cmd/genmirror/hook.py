"""What routed code imports when it is sent to a process, or an interpreter, that has no VM yet."""

import vm  # noqa: F401  # connects the hook
from internal.host.routing import hook as hook
from internal.host.routing import prepare_host

prepare_host()
