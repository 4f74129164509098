"""How long does a report take to compute, to read when it was computed ahead, and to write?

    python benchmarks/reports.py HOME

HOME is analysed and has a criterion. The long report covers all dates.
"""

import argparse
import shutil
import time
from pathlib import Path

import newsglass

SECTIONS = "summary timeline topics trends rising hot sources entities map score scores entity-scores heat stories"


def timed(label, work, *arguments):
    cpu, wall = time.process_time(), time.perf_counter()
    outcome = work(*arguments)
    print(f"{label:34} {time.process_time() - cpu:6.2f} CPU s {time.perf_counter() - wall:6.2f} s")
    return outcome


def measure(news):
    from newsglass.reports.composed.output.files import as_file
    from newsglass.store import snapshot

    def forget():
        """As in a new process."""
        shutil.rmtree(news._corpus.folder / "prepared", ignore_errors=True)
        snapshot._latest.clear()

    reports = news.reports
    long = reports.create("Benchmark", days=0, empty=True).id
    try:
        for kind in SECTIONS.split():
            reports.add(long, kind)
        forget()
        timed("digest, in a new process", reports.edition, "digest")
        forget()
        timed("long report, in a new process", reports.prepare, long)
        edition = timed("long report, computed ahead", reports.edition, long)
        for name in ("html", "docx", "xlsx"):
            timed(f"written as {name}", as_file, edition, name)
    finally:
        reports.remove(long)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path)
    with newsglass.open(parser.parse_args().home) as news:
        measure(news)


if __name__ == "__main__":
    main()
