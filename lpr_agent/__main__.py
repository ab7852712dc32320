import sys

from lpr_agent.cli.main import main

sys.exit(main())
