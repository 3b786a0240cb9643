"""`python -m genmirror`."""

import sys

from genmirror.main import main

sys.exit(main())
