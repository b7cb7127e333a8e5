import sys

from situate.cli.main import main

sys.exit(main())
