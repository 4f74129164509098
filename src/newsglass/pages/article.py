"""The article in a web page."""

import re
from dataclasses import dataclass
from datetime import date, datetime

# A fixed bound: htmldate's own is the day of the run.
_DATE_SEARCH = {"original_date": True, "extensive_search": False, "max_date": "2099-12-31"}
_STAMP = r"""(?:publish|pubdate|<time)[^<>]{{0,80}}?({day}[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)"""
_FULL_DATE = r"""(?x) {year}[-./年\ ]*0?{month}[-./月\ ]*0?{day}(?!\d) | {year}{month:02}{day:02}
    | {year}[-/][^\W\d]+[-/]0?{day}(?!\d)
    | (?<!\d)(?:0?{day}[-./]\ ?0?{month}|0?{month}[-./]0?{day})[-./]\ ?(?:\d\d)?{short_year}
    | (?<![\d:/-])0?{day}(?:st|nd|rd|th|\.|,)*[\s-]+(?:[^\W\d]+[.,\s-]+){{0,3}}{year}"""
_YEAR_OR_MONTH = re.compile(r"\s*(\d{4}([-./]\d\d?)?|[^\W\d]+\.?,? \d{4})\s*")


@dataclass(frozen=True, slots=True)
class Article:
    """A page's main content. `published` keeps the page's own offset, and is naive when the page names none."""

    title: str = ""
    text: str = ""
    published: datetime | date | None = None
    authors: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    url: str | None = None
    language: str | None = None


def extract(html: str, url: str | None = None) -> Article:
    """Find the article in a page fetched from `url`. The result has the page's canonical address if it names one."""
    import trafilatura
    from trafilatura.settings import Document

    tree = trafilatura.load_html(html if "<html" in html.lower() else f"<html><body>{html}</body></html>")
    if tree is None:
        return Article(url=url)
    # htmldate would fill in what these lack from the day of the run.
    for element in tree.iter("meta", "time", "abbr"):
        for name in ("content", "datetime", "title"):
            if _YEAR_OR_MONTH.fullmatch(element.get(name, "")):
                element.set(name, "")
    about = trafilatura.extract_metadata(tree, default_url=url, date_config=dict(_DATE_SEARCH))
    content = trafilatura.bare_extraction(tree, url=url, include_comments=False)
    tags = (tag.strip() for group in about.tags or () for tag in group.split(","))
    return Article(
        title=about.title or "",
        text=(content.text or "") if isinstance(content, Document) else "",
        published=_published(date.fromisoformat(about.date), html, url) if about.date else None,
        authors=tuple(about.author.split("; ")) if about.author else (),
        tags=tuple(dict.fromkeys(filter(None, tags))),
        url=about.url or url,
        language=about.language,
    )


def _published(day: date, html: str, url: str | None) -> datetime | date | None:
    """htmldate drops the time, and completes partial dates. A day counts only if the page writes all of it."""
    if stamp := re.search(_STAMP.format(day=day), html, re.IGNORECASE):
        try:
            return datetime.fromisoformat(stamp[1])
        except ValueError:
            return day
    written = _FULL_DATE.format(year=day.year, short_year=f"{day:%y}", month=day.month, day=day.day)
    return day if re.search(written, f"{url} {html}") else None
