"""The entry point. Exit status: 0 done or found, 1 nothing found or no answer, 2 error, 130 stopped."""

import gc
import sys
from collections.abc import Sequence
from contextlib import nullcontext

from situate.cli import interrupts


def main(argv: Sequence[str] | None = None) -> int:
    """With no `argv`, the process is ours, and so are its signals and its collector."""
    if argv is None:
        gc.set_threshold(50_000)  # a long sheet makes millions of objects, of which few are garbage
    try:
        with interrupts.handled() if argv is None else nullcontext():
            from situate.cli import commands  # only now, so that Ctrl-C is caught while it loads

            return commands.run(list(sys.argv[1:] if argv is None else argv))
    except KeyboardInterrupt:
        print(interrupts.STOPPED, file=sys.stderr)
        return interrupts.STATUS
