"""What it costs to check a large folder in which nothing has changed, beside what `find` takes to stat it.

    python benchmarks/indexing_scale.py [--files 10000]

Times are the least CPU time of several runs, with a warm disk cache. The files share one text, so one vector is made.
It needs a POSIX system.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from situate import Library


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def measure(name: str, work: Callable[[], object], runs: int) -> float:
    seconds = []
    for _ in range(runs):
        start = cpu_seconds()
        work()
        seconds.append(cpu_seconds() - start)
    print(f"{name:52}{min(seconds) * 1000:9,.0f} ms", flush=True)
    return min(seconds)


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=10_000)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        folder, library = Path(home, "docs"), Library(Path(home, "index.sqlite"))
        for number in range(options.files):
            path = folder / str(number // 100) / f"note {number}.txt"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("The tide rises twice a day.")
        measure(f"first index of {options.files:,} files", lambda: library.index(folder), 1)
        assert library.index(folder).unchanged == options.files

        stat = measure("find -size +0", lambda: run("find", folder, "-size", "+0"), options.runs)
        check = measure("Library.index, nothing changed", lambda: library.index(folder), options.runs)
        command = sys.executable, "-m", "situate", "index", "--index", library.file
        measure("situate index, nothing changed", lambda: run(*command, folder), 2)
        measure("situate index of one of the files: the start-up", lambda: run(*command, path), 2)
        measure("first search of the folder", lambda: library.search("tide", paths=folder, fast=True), 1)
        measure("a later search of one file", lambda: library.search("tide", paths=path, fast=True), options.runs)
    print(f"The check takes {check / stat:.1f} times as long as find")


if __name__ == "__main__":
    main()
