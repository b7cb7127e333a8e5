"""Ctrl-C prints one line, wherever it strikes."""

import subprocess
import sys

import pytest

# The installed command, which is sent Ctrl-C at the first import that takes any time.
PROGRAM = """
import atexit, signal, sys

class Finalised:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

def strike(how):
    if how == "in a finaliser":
        return Finalised() and None
    if how == "at exit":
        return atexit.register(signal.raise_signal, signal.SIGINT) and None
    try:
        signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt:
        if how == "in an extension":
            raise ImportError("initialisation failed")
        if how == "twice":
            signal.raise_signal(signal.SIGINT)
        raise

class Finder:
    def find_spec(self, name, *_):
        return strike(how) if name == "argparse" else None

how = sys.argv.pop(1)
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Finder())
from situate.cli.main import main
sys.exit(main())
"""


@pytest.mark.parametrize("how", ["in an import", "in an extension", "in a finaliser", "twice", "at exit"])
def test_no_traceback(how):
    done = subprocess.run([sys.executable, "-c", PROGRAM, how, "status", "--list"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "situate: stopped; what was finished is kept\n")
