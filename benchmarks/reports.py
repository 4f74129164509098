"""How long does a report take to compute, to read when it was computed ahead, and to write?

python benchmarks/reports.py DATA SET [--home DIR] [--corpus NAME]

The set is imported and analysed unless the home already holds it. The long report covers all dates.
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

import newsglass

SECTIONS = ("trends", "rising", "entities", "map", "score", "scores", "entity-scores", "heat", "documents")


def timed(label, work, *arguments):
    cpu, wall = time.process_time(), time.perf_counter()
    outcome = work(*arguments)
    print(f"{label:34} {time.process_time() - cpu:6.2f} CPU s {time.perf_counter() - wall:6.2f} s")
    return outcome


def measure(news):
    from newsglass.reports.composed.output.files import as_file

    print(f"{news.select().count():,} documents")
    reports = news.reports
    timed("digest, first in the process", reports.edition, "digest")
    shutil.rmtree(news._corpus.folder / "prepared", ignore_errors=True)
    timed("digest, again", reports.edition, "digest")
    long = reports.create("Benchmark", days=0).id
    try:
        for kind in SECTIONS:
            reports.add(long, kind)
        shutil.rmtree(news._corpus.folder / "prepared", ignore_errors=True)
        timed("14 sections, computed", reports.prepare, long)
        edition = timed("14 sections, computed ahead", reports.edition, long)
        for name in ("html", "docx", "xlsx"):
            timed(f"written as {name}", as_file, edition, name)
    finally:
        reports.remove(long)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("set")
    parser.add_argument("--home")
    parser.add_argument("--corpus", default="main")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, newsglass.open(given.home or scratch, given.corpus) as news:
        if not news.status().documents:
            news.import_files(given.data / "news" / f"{given.set}.jsonl.gz")
            news.analyze()
        measure(news)


if __name__ == "__main__":
    main()
