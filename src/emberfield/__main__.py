"""`python -m emberfield`."""

from .cli import main

raise SystemExit(main())
