import re
import subprocess
import sys
from pathlib import Path

import polars as pl

from tests.corpus import articles

ROOT = Path(__file__).parents[1]


def test_the_python_example_runs_as_a_plain_script(tmp_path):
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    pl.DataFrame(articles()).drop("authors", "tags").write_csv(tmp_path / "articles.csv")
    (tmp_path / "example.py").write_text(example, encoding="utf-8")
    subprocess.run([sys.executable, "example.py"], cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "floods.xlsx").stat().st_size > 5000


def test_links_between_pages_lead_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8"))]
    assert len(links) > 10
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
