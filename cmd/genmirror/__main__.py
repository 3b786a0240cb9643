"""`python -m genmirror`."""

import os
import sys

if not sys.flags.safe_path:
    # As for the installed command. The working directory may hold a `vm.py` of the user's.
    sys.path[0] = os.path.dirname(sys.executable)

from genmirror.main import main

sys.exit(main())
