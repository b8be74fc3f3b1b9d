import sys

from zpar_py.cli.program import main

sys.exit(main())
