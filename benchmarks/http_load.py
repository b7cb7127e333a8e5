"""What HTTP adds to a search, and whether the server's memory grows.

    python benchmarks/http_load.py [PATH...]

With no PATH it uses a tiny library that it writes itself, where the share of HTTP is at its largest.
"""

import argparse
import http.client
import json
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from situate import Library

TREES = ["oak", "ash", "lime", "birch", "alder", "rowan", "hazel", "elm", "yew", "beech"]


def question(number: int) -> str:
    """No two are alike, so no cache can answer."""
    return f"How many {TREES[number % len(TREES)]} saplings grew in plot {number}?"


@contextmanager
def served(index: Path) -> Iterator[tuple[Callable[..., object], psutil.Process]]:
    command = [sys.executable, "-m", "situate", "serve", "--port", "0", "--json", "--index", str(index)]
    token = secrets.token_hex()
    with subprocess.Popen([*command, "--token", token], stdout=subprocess.PIPE) as server:
        try:
            connection = http.client.HTTPConnection(urlsplit(json.loads(server.stdout.readline())["url"]).netloc)
            headers = {"content-type": "application/json", "authorization": f"Bearer {token}"}

            def search(question: str, fast: bool) -> object:
                body = json.dumps({"question": question, "fast": fast}).encode()
                connection.request("POST", "/api/search", body, headers)
                return json.load(connection.getresponse())["hits"]

            yield search, psutil.Process(server.pid)
        finally:
            server.terminate()


def timed(call: Callable[[], object], server: psutil.Process) -> tuple[float, float]:
    """Milliseconds on the clock, and of CPU in this process and the server together."""
    served, own, started = sum(server.cpu_times()[:2]), time.process_time(), time.perf_counter()
    call()
    wall, own = time.perf_counter() - started, time.process_time() - own
    return 1000 * wall, 1000 * (own + sum(server.cpu_times()[:2]) - served)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", metavar="PATH")
    parser.add_argument("--requests", type=int, default=2000, help="fast searches, for the memory")
    parser.add_argument("--pairs", type=int, default=20, help="timed searches each way; ten times as many fast ones")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        library = Library(Path(folder, "index.sqlite"))
        if args.paths:
            library.index(args.paths)
        for number, tree in enumerate(() if args.paths else TREES):
            library.add(tree, f"In plot {number}, {40 + 7 * number} {tree} saplings grew through their first summer.")
        library.search(question(0) * 120, fast=True)  # long enough to load the whole vocabulary
        with served(library.file) as (search, server):
            search(question(0) * 120, True)
            sizes = {}
            for number in range(1, args.requests + 1):
                search(question(number), True)
                if number == 50 or number % max(args.requests // 4, 1) == 0:
                    sizes[number] = server.memory_info().rss / 2**20
            print("server memory:", ", ".join(f"{size:.1f} MB after {n:,}" for n, size in sizes.items()), flush=True)

            for fast, pairs in ((True, 10 * args.pairs), (False, args.pairs)):
                ways = [partial(library.search, fast=fast), partial(search, fast=fast)]
                rounds = [[timed(partial(way, question(n)), server) for way in ways] for n in range(pairs + 1)][1:]
                # The server's CPU is counted in ticks of 10 ms, so only its mean is sound.
                for column, name, middle in ((0, "median wall", statistics.median), (1, "mean CPU", statistics.mean)):
                    python, over_http = (middle(pair[way][column] for pair in rounds) for way in (0, 1))
                    print(
                        f"{'fast' if fast else 'default'} search, {name} time of {pairs}: "
                        f"Python {python:.1f} ms, HTTP {over_http:.1f} ms, ratio {over_http / python:.2f}",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
