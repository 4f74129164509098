"""How long does a report take to compute, to read when it was computed ahead, and to write?

python benchmarks/reports.py DATA SET [--home DIR] [--corpus NAME]
python benchmarks/reports.py --generated 1500000

The set is imported and analysed unless the home already holds it. The long report covers all dates.
Generated documents are the columns of criteria_speed.py. They have no texts, so their report lists none.
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

from criteria_speed import generate

import newsglass

SECTIONS = "summary timeline topics trends rising hot sources entities map score scores entity-scores heat"


def timed(label, work, *arguments):
    cpu, wall = time.process_time(), time.perf_counter()
    outcome = work(*arguments)
    print(f"{label:34} {time.process_time() - cpu:6.2f} CPU s {time.perf_counter() - wall:6.2f} s")
    return outcome


def measure(news, with_texts):
    from newsglass.reports.composed.output.files import as_file
    from newsglass.store import snapshot

    def forget():
        """As after an analysis."""
        shutil.rmtree(news._corpus.folder / "prepared", ignore_errors=True)
        snapshot._latest.clear()

    reports = news.reports
    long = reports.create("Benchmark", days=0, empty=True).id
    try:
        for kind in SECTIONS.split() + ["stories"] * with_texts:
            reports.add(long, kind)
        forget()
        if with_texts:
            timed("digest, after an analysis", reports.edition, "digest")
            forget()
        timed("long report, after an analysis", reports.prepare, long)
        edition = timed("long report, computed ahead", reports.edition, long)
        for name in ("html", "docx", "xlsx"):
            timed(f"written as {name}", as_file, edition, name)
    finally:
        reports.remove(long)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("set", nargs="?")
    parser.add_argument("--generated", type=int)
    parser.add_argument("--home")
    parser.add_argument("--corpus", default="main")
    given = parser.parse_args()
    if given.generated and given.home:
        parser.error("Documents are generated into a temporary home.")
    with tempfile.TemporaryDirectory() as scratch, newsglass.open(given.home or scratch, given.corpus) as news:
        if given.generated:
            topics = generate(news, given.generated)
            news.criteria.create("mood")
            news.criteria.rate("mood", {topic: topic % 5 / 2 - 1 for topic in topics})
        elif not news.status().documents:
            news.import_files(given.data / "news" / f"{given.set}.jsonl.gz")
            news.analyze()
        measure(news, not given.generated)


if __name__ == "__main__":
    main()
