from datetime import date

import pytest

from newsglass.pages.article import Article, extract

STORY = "The new bridge over the river opened this morning, and the first cars have already crossed into the old town."


def page(head="", body=""):
    return (
        f'<html lang="en-GB"><head><title>Bridge opens</title>{head}</head><body><nav><a href="/">Home</a></nav>'
        f"<article>{body}<p>{STORY}</p><p>{STORY[::-1]}</p></article></body></html>"
    )


def published(value):
    return f'<meta property="article:published_time" content="{value}">'


def test_the_article_comes_with_what_the_page_says_about_it():
    head = (
        '<link rel="canonical" href="https://example.org/bridge"><meta name="author" content="Ann Lee">'
        '<meta name="keywords" content="roads, city">' + published("2024-03-05T23:30:00-05:00")
    )
    article = extract(page(head), "https://example.org/bridge?utm_source=mail")
    assert (article.title, article.text) == ("Bridge opens", f"{STORY}\n{STORY[::-1]}")
    assert (article.authors, article.tags, article.language) == (("Ann Lee",), ("roads", "city"), "en")
    assert (article.url, article.published.isoformat()) == ("https://example.org/bridge", "2024-03-05T23:30:00-05:00")


@pytest.mark.parametrize("day", [date(2024, 3, 1), date(2090, 3, 5)])
def test_a_day_stays_a_day_whenever_the_page_is_read(day):
    assert extract(page(published(day))).published == day


@pytest.mark.parametrize(
    "html",
    [
        page(),
        page(published("2024-03")),
        page(body='<p class="date">March 2024</p>'),
        page(body='<p class="date">yesterday</p><footer>© 2024</footer>'),
    ],
)
def test_no_part_of_a_date_is_invented(html):
    assert extract(html, "https://example.org/2024/03/bridge").published is None


def test_an_empty_page_gives_an_empty_article():
    assert extract("") == Article()
