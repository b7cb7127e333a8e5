"""Time a whole command, and take its peak memory. Fetch its models first: no time goes to the network."""

import os
import subprocess
import sys
from typing import NamedTuple

# A child inherits its parent's peak, so the command runs under a small parent of its own.
_PROBE = """
import resource, subprocess, sys, time
started = time.perf_counter()
code = subprocess.run(sys.argv[1:]).returncode
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss / 2**20)
sys.exit(code)
"""


class Run(NamedTuple):
    seconds: float
    cpu: float
    gigabytes: float
    out: str


def python(*arguments: object, offline: bool = True) -> Run:
    command = [sys.executable, "-c", _PROBE, sys.executable, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"HF_HUB_OFFLINE": str(int(offline))})
    if done.returncode not in (0, 1) or b"Traceback" in done.stderr:
        raise SystemExit(done.stderr.decode())
    out, _, figures = done.stdout.decode().strip().rpartition("\n")
    seconds, cpu, gigabytes = map(float, figures.split())
    return Run(seconds, cpu, gigabytes, out)


def situate(*arguments: object) -> Run:
    return python("-m", "situate", *arguments)
