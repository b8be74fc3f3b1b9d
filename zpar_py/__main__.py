import sys

from zpar_py.cli import main

sys.exit(main())
