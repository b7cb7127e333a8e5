"""How the time and memory of reading grow with a file's size, and how a workbook compares with its CSV.

    python benchmarks/formats_scale.py [KIND...]

Each kind is written at a usual size and at ten times that, and read in a process of its own. It needs the `dev` extra.
"""

import csv
import datetime
import random
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import xlsxwriter

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from formats import samples
from formats.office_builder import article, book, chapter, links

READ = """
import pathlib, re, sys, time
from situate import formats, limits
def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
path = pathlib.Path(sys.argv[1])
formats.registry.parser(path)
start, before = time.process_time(), peak()
size = sum(len(document.text) for document in formats.read(path, limits.Limits()))
print(f"{size:>11,} characters {time.process_time() - start:6.2f} s of CPU {peak() - before:5.0f} MB")
"""
USUAL = {"csv": 10_000, "xlsx": 10_000, "formulas": 2_000, "docx": 200, "pptx": 40, "epub": 20, "html": 200}
USUAL |= {"jats": 200, "xml": 500, "md": 1_000, "txt": 2_000}  # rows, slides, chapters, or copies of a sample


def write_rows(path: Path, kind: str, count: int) -> None:
    generator = random.Random(0)
    rows = [["Date", "Invoice", "Customer", "Region", "Item", "Units", "Price", "Total"]]
    for number in range(count):
        day = datetime.date(2020, 1, 1) + datetime.timedelta(generator.randrange(1800))
        units, price = generator.randrange(1, 50), generator.randrange(100, 99999) / 100
        total = (
            f"=F{number + 2}*G{number + 2}+SUM(F{number + 2}:G{number + 2})"
            if kind == "formulas"
            else round(units * price, 2)
        )
        names = [f"Customer {generator.randrange(900)}", generator.choice(["North", "South"]), f"Item {number % 70}"]
        rows.append([day, f"INV-{number}", *names, units, price, total])
    if kind == "csv":
        with path.open("w", newline="") as file:
            csv.writer(file).writerows(rows)
        return
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)


def repeated(kind: str, count: int) -> str | dict[str, str]:
    sample = samples.SAMPLES[kind]
    if kind == "docx":
        return sample | {"word/main.xml": sample["word/main.xml"].replace(samples.WORD, samples.WORD * count)}
    if kind == "pptx":
        slides = "".join(f'<sldId r:id="slide{number}"/>' for number in range(count))
        listing = links(**{f"slide{number}": "1.xml" for number in range(count)})
        return sample | {
            "p/main.xml": re.sub("<sldId .*?>", slides, sample["p/main.xml"]),
            "p/_rels/main.xml.rels": listing,
        }
    if kind == "epub":
        return book(dict.fromkeys(range(count), chapter(samples.PAGE * 10)))
    if kind == "jats":
        return article(re.search("<body>(.*)</body>", sample)[1] * count)
    return {"html": samples.PAGE * count, "xml": f"<a>{sample * count}</a>"}.get(kind, sample * count)


def write(folder: Path, kind: str, count: int) -> Path:
    path = folder / f"{kind}.{'xlsx' if kind == 'formulas' else kind}"
    if kind in ("csv", "xlsx", "formulas"):
        write_rows(path, kind, count)
    elif isinstance(content := repeated(kind, count), str):
        path.write_text(content, encoding="utf-8")
    else:
        with zipfile.ZipFile(path, "w") as archive:
            for name, data in content.items():
                archive.writestr(name, data)
    return path


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for kind in sys.argv[1:] or USUAL:
            for count in (USUAL[kind], 10 * USUAL[kind]):
                print(f"{kind:9} {count:>7,}", end=" ", flush=True)
                subprocess.run([sys.executable, "-c", READ, write(Path(folder), kind, count)], check=True)


if __name__ == "__main__":
    main()
