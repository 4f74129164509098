"""Time `import` and `analyze` from an empty home against a plain script.

    PYTHONPATH=. python benchmarks/main_job.py DATA

Both get the same JSON Lines file, without its language column. slovnet, which needs natasha, tags an even sample on one
core; its time is scaled to the whole file, divided by the number of cores and added to the script's. The steps are
timed in a run of their own, in turn and in one process.
"""

import argparse
import gzip
import json
import math
import os
import sys
import tempfile
import time
from pathlib import Path

from commands import analysis_by_step, measure, newsglass
from threadpoolctl import threadpool_limits

from training.entities.teach import slovnet

SLOVNET_EVERY = 50


def compare(file, folder, topics):
    def ours(home):
        return measure(newsglass(home, "import", file), newsglass(home, "analyze", "--topics", topics))

    (folder / "index").mkdir()
    peer = [sys.executable, Path(__file__).with_name("main_job_peer.py"), file, folder / "index", str(topics)]
    # Every later run, `time_steps` too, finds the kernels that the first one compiles.
    os.environ["NUMBA_CACHE_DIR"] = str(folder / "compiled")
    figures = {
        "Newsglass, first run after installing": ours(folder / "first"),
        "Newsglass": ours(folder / "home"),
        "pymorphy3, Tantivy and NMF": measure(peer),
    }
    plain, tagging = figures["pymorphy3, Tantivy and NMF"][0], time_slovnet(file)
    figures["The same with slovnet, scaled from a sample"] = plain + tagging / os.cpu_count(), math.nan
    print("| | Wall s | Times ours | Peak GB |\n|---|---|---|---|")
    for name, (seconds, memory) in figures.items():
        print(f"| {name} | {seconds:.1f} | {seconds / figures['Newsglass'][0]:.1f} | {memory:.2f} |".replace("nan", ""))
    print(f"\nslovnet alone would take {tagging:.0f} CPU s.")


def time_slovnet(file):
    """CPU seconds for the whole file, without loading the model."""
    with file.open(encoding="utf-8") as lines:
        texts = [f"{row['title']}\n{row['text']}" for row in map(json.loads, lines)]
    # Texts of like length waste least on padding.
    sample, tag = sorted(texts[::SLOVNET_EVERY], key=len), slovnet()
    with threadpool_limits(1):
        start = time.process_time()
        list(tag(sample))
    return (time.process_time() - start) * sum(map(len, texts)) / sum(map(len, sample))


def time_steps(file, home, topics):
    commands = newsglass(home, "import", file), analysis_by_step(home, "--topics", topics)
    print(flush=True)
    measure(*commands, env=os.environ | {"NEWSGLASS_WORKERS": "1"}, stdout=None)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds news/ru_fontanka.jsonl.gz")
    parser.add_argument("--topics", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, gzip.open(options.data / "news/ru_fontanka.jsonl.gz") as lines:
        folder = Path(scratch)
        with (folder / "news.jsonl").open("w", encoding="utf-8") as file:
            for row in map(json.loads, lines):
                del row["language"]
                print(json.dumps(row, ensure_ascii=False), file=file)
        compare(folder / "news.jsonl", folder, options.topics)
        time_steps(folder / "news.jsonl", folder / "steps", options.topics)


if __name__ == "__main__":
    main()
