"""Measures what Chromium's boxes add to the block features, in cross-validation by site on the training sets.

    python training/pages/geometry.py DATA [--every 3]

Every request of a page is refused, so it is laid out with only the styles that it holds itself.
"""

import argparse
import asyncio
import re
from pathlib import Path

import numpy as np
from learner import FIRST_STAGE, features_of, fit_stage
from playwright.async_api import Error, async_playwright
from train import f1

from examples import SETS, example_of, pages_of
from newsglass.collect.web.exchange import Response
from newsglass.collect.web.rendering import NOWHERE, browser_path, draw, launch
from newsglass.pages.blocks import judge
from newsglass.pages.decoding import decode_page
from newsglass.pages.geometry import boxes_of

SCRIPT = re.compile(r"(?is)<script\b(?![^>]*ld\+json).*?</script>")


async def plain_and_drawn(pages):
    pairs = []
    async with async_playwright() as playwright, await launch(playwright, browser_path()) as browser:
        for row, body in pages:
            html = SCRIPT.sub("", decode_page(body))
            try:
                drawn = await asyncio.wait_for(draw(browser, Response(NOWHERE, 200, html.encode()), None), 30)
            except (Error, TimeoutError):
                continue
            pairs.append((example_of(row, html), example_of(row, drawn)))
    return zip(*filter(all, pairs), strict=True)


def box_columns(example, features):
    """Each block's box, alone and against the column in which most of the prose stands."""
    boxes = np.array([box or (0, 0, 0, 0) for box in boxes_of(example.layout)], np.float32)
    left, top, width, height = boxes.T
    columns, members = np.unique(boxes[:, [0, 2]], axis=0, return_inverse=True)
    prose = np.bincount(members, features.prose)
    main_left, main_width = columns[prose.argmax()]
    beside = [left - main_left, width / (main_width + 1), prose[members] / prose.sum(), top / (top.max() + 1)]
    beside += [np.diff(top, prepend=0), width * height / example.layout.sizes, top - top[example.headline.blocks.start]]
    return np.column_stack([boxes, *beside]).astype(np.float32)


def score(examples, with_boxes):
    features = features_of(examples)
    tables = [
        np.hstack([f.own, box_columns(e, f)]) if with_boxes else f.own for e, f in zip(examples, features, strict=True)
    ]
    chances, _ = fit_stage(examples, tables, [np.arange(len(table)) for table in tables], FIRST_STAGE, final=False)
    return f1(
        examples, [judge(e.layout, f, e.headline, c) for e, f, c in zip(examples, features, chances, strict=True)]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--every", type=int, default=3, help="take every nth article")
    arguments = parser.parse_args()
    pages = [page for name in SETS for page in pages_of(arguments.data, name) if page[0].get("page_type") != "listing"]
    plain, drawn = asyncio.run(plain_and_drawn(pages[:: arguments.every]))
    print(f"{len(plain)} pages\nAs sent: {score(plain, False)}")
    print(f"Rendered: {score(drawn, False)}\nRendered, with boxes: {score(drawn, True)}")


if __name__ == "__main__":
    main()
