"""What the default rule raises over real news, and over the same news with its dates shuffled.

python benchmarks/alerts_replay.py DATA [SET…] [--home DIR] [--list]
"""

import argparse
import re
import tempfile
import time
from pathlib import Path

import numpy as np
from alerts_bursts import MONTH, analysed

# The first and the last day on which an alert counts, and what its title or words must hold.
EVENTS = {
    "ru_lenta_headlines": [("2024-03-22", "2024-03-22", "крокус")],
    "ru_fontanka": [
        ("2022-09-21", "2022-09-21", "мобилизац"),
        ("2023-06-24", "2023-06-24", "пригожин"),
        ("2023-08-23", "2023-08-23", "пригожин"),
    ],
    "en_allsides": [("2020-01-01", "2020-02-29", "coronavirus")],
}

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("data", type=Path, help="the folder that holds news/SET.jsonl.gz")
parser.add_argument("sets", nargs="*", default=list(EVENTS))
parser.add_argument("--home", help="a home to keep the analysed sets in")
parser.add_argument("--list", action="store_true", help="print every alert")
arguments = parser.parse_args()

for name in arguments.sets:
    with tempfile.TemporaryDirectory() as folder, analysed(arguments.home or folder, arguments.data, name) as news:
        first, last = news.select().days()
        days, started = (last - first).days - 2, time.process_time()
        alerts = news.alerts.replay()
        seconds = time.process_time() - started
        print(f"{name}: {len(alerts)} alerts, {7 * len(alerts) / days:.2f} a week, {seconds:.0f} CPU s")
        for alert in alerts if arguments.list else ():
            print("   ", alert.at, alert.kind, alert.title[:70], alert.words[:4], alert.summary)
        for since, until, word in EVENTS.get(name, ()):
            about = [a for a in alerts if re.search(word, " ".join([a.title, *a.words]), re.IGNORECASE)]
            found = next((f"{a.kind} on {a.at}" for a in about if since <= str(a.at) <= until), "MISSED")
            print(f"  {word} by {until}: {found}")

        # Each source keeps its own days, so that a silence in the real dates is still a true one.
        snapshot = news.select()._scope.snapshot
        documents = snapshot.documents
        sources, random = documents["source"].fill_null(0).to_numpy(), np.random.default_rng(1)
        order = np.empty(len(sources), np.int64)
        order[np.argsort(sources, kind="stable")] = np.lexsort((random.random(len(sources)), sources))
        snapshot.documents = documents.with_columns(documents[order].select("day", "time"))
        false = [alert for alert in news.alerts.replay() if alert.kind != "silent_source"]
        print(f"  dates shuffled: {len(false)} alerts, {MONTH * len(false) / days:.2f} a month")
