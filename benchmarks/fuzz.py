"""Fuzzes one parser, guided by its coverage. It needs `pip install atheris`.

    python benchmarks/fuzz.py TARGET [--seconds 300] [--out FOLDER]

The fuzzer's bytes choose edits to a sample from tests/formats/samples.py, so that most inputs get past the ZIP and XML
libraries and into our code. An error that is no refusal, a broken offset, 5 s of CPU or 2 GB stop the run, and
FOLDER then holds the file. The last lines give the number of executions.
"""

import argparse
import pkgutil
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))


def main() -> None:
    with atheris.instrument_imports(include=["situate"]):
        mutants = import_module("formats.mutants")
        for module in pkgutil.walk_packages(import_module("situate.formats").__path__, "situate.formats."):
            import_module(module.name)
    import_module("situate.formats.pdf.entry").has_ocr = lambda: False  # a page of OCR takes the whole ten seconds
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("target", choices=mutants.TARGETS)
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--out", type=Path)
    options = parser.parse_args()
    folder = options.out or Path(tempfile.mkdtemp(prefix="situate-fuzz-"))
    folder.mkdir(parents=True, exist_ok=True)

    def run(data: bytes) -> None:
        source, start = atheris.FuzzedDataProvider(data), time.process_time()
        mutants.check(
            folder, *mutants.mutant(options.target, lambda count: source.ConsumeIntInRange(0, max(count - 1, 0)))
        )
        assert time.process_time() - start < 5

    flags = [f"-max_total_time={options.seconds}", f"-artifact_prefix={folder}/", "-timeout=200", "-rss_limit_mb=2048"]
    atheris.Setup([sys.argv[0], *flags, "-seed=1", "-max_len=200", "-len_control=0", "-print_final_stats=1"], run)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
