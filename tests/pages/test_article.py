from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

import newsglass
from newsglass.pages.article import Article
from newsglass.pages.boilerplate import Boilerplate
from newsglass.pages.model import WEIGHTS
from newsglass.pages.page import ParsedPage
from newsglass.pages.parsing import parse_html
from tests.site import listing

LEAD = "The new bridge over the river opened this morning, and the first cars have already crossed into the old town."
REST = "The mayor said that the work had taken three years and cost less than planned. Buses will use it from Monday."
STORY = f"{LEAD}\n{REST}"
RUSSIAN = "Новый мост через реку открыли сегодня утром, и первые машины уже проехали по нему в старую часть города."
JAPANESE = "新しい橋がけさ開通し、最初の車が旧市街へと渡りました。市長は、工事には三年かかったと述べました。"
MENU = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in ("Home", "World", "Sport", "Culture"))
TEASERS = "".join(f'<li><a href="/story/{n}">Another story that readers liked, number {n}</a></li>' for n in range(5))


def extract(html, url=None):
    return ParsedPage(html, url).article


def page(head="", byline="", story=f"<p>{LEAD}</p><p>{REST}</p>", after="", lang="en-GB"):
    return f"""<html lang="{lang}"><head><title>Bridge opens at last | The Courier</title>{head}</head><body>
        <header>The Courier</header><nav><ul>{MENU}</ul></nav>
        <article><h1>Bridge opens at last</h1>{byline}{story}</article>{after}
        <aside><h2>Most read</h2><ul>{TEASERS}</ul></aside><footer><p>© 2024 The Courier</p></footer></body></html>"""


def published(value):
    return f'<meta property="article:published_time" content="{value}">'


def linked(json):
    return f'<script type="application/ld+json">{json}</script>'


def test_the_article_comes_with_what_the_page_says_about_it():
    head = (
        '<link rel="canonical" href="https://example.org/bridge"><meta name="author" content="Ann Lee">'
        '<meta name="keywords" content="roads, city">' + published("2024-03-05T23:30:00-05:00")
    )
    article = newsglass.extract(page(head), "https://example.org/bridge?utm_source=mail")
    assert (article.kind, article.title, article.text) == ("article", "Bridge opens at last", STORY)
    assert (article.authors, article.tags, article.language) == (("Ann Lee",), ("roads", "city"), "en")
    assert (article.url, article.published.isoformat()) == ("https://example.org/bridge", "2024-03-05T23:30:00-05:00")


def test_json_ld_is_read_with_its_references_and_its_usual_faults():
    graph = """{"@graph": [{"@type": "Person", "@id": "#ann", "name": "Ann Lee"}, {"@type": ["NewsArticle"],
        "author": [{"@id": "#ann"}, "Bo Kim"], "keywords": ["roads &amp; rail"], "description": "Two
        lines", "datePublished": "2024-03-05T08:00:00+06:00"}]};"""
    article = extract(page(linked("{broken") + linked("[1, null]") + linked(graph)))
    assert (article.authors, article.tags) == (("Ann Lee", "Bo Kim"), ("roads & rail",))
    assert article.published.isoformat() == "2024-03-05T08:00:00+06:00"


def test_a_visible_byline_and_tags_serve_where_nothing_is_declared():
    tags = '<div class="tags"><a href="/tag/roads">Roads</a> <a href="/tag/city">City</a></div>'
    article = extract(page(byline='<p class="byline">By Ann Lee and Bo Kim | 5 March 2024</p>', after=tags))
    assert (article.text, article.authors, article.tags) == (STORY, ("Ann Lee", "Bo Kim"), ("Roads", "City"))


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (page(published("2024-03-01")), "2024-03-01"),
        (page(published("2090-03-05")), "2090-03-05"),
        (page(published("2016/6/29 15:07:41")), "2016-06-29T15:07:41"),
        (page(published("Wed, 29 Jun 2016 15:07:41 MEST")), "2016-06-29T15:07:41+02:00"),
        (page(byline='<div class="date">5 марта 2024, 16:57</div>'), "2024-03-05T16:57:00"),
        (page(byline="<div>2024年3月5日 9:05</div>"), "2024-03-05T09:05:00"),
        (page(byline="<div>2024 жылғы 5 наурыз</div>"), "2024-03-05"),
        (page(byline="<div>Updated March 9, 2024</div><div>Published March 5, 2024</div>"), "2024-03-05"),
        (page(byline='<time datetime="2024-03-05T10:00+01:00">yesterday</time>'), "2024-03-05T10:00:00+01:00"),
        (page(byline="<div>05/03/2024</div>"), "2024-03-05"),
        (page(byline="<div>03/05/2024</div>", lang="en-US"), "2024-03-05"),
    ],
    ids=lambda value: value[:25],
)
def test_a_date_is_read_as_the_page_writes_it(html, expected):
    assert extract(html, "https://example.org/2024/03/bridge").published.isoformat() == expected


def test_a_whole_date_in_the_address_counts():
    assert extract(page(), "https://example.org/2024/03/05/bridge").published == date(2024, 3, 5)


@pytest.mark.parametrize(
    "html",
    [
        page(),
        page(published("2024-03")),
        page(published("1970-01-01T00:00:00Z")),
        page(byline='<p class="date">March 2024</p>'),
        page(byline='<p class="date">yesterday</p>'),
        page('<script>var offer = {"expires": "2025-01-31", "date": "2025-01-31"}</script>'),
        page(
            linked('{"@type": "Event", "startDate": "2031-05-01"}'),
            '<time itemprop="startDate" datetime="2031-05-01">1 May 2031</time>',
        ),
        page(story=f"<p>The old bridge was closed on 3 May 2019, after a flood had damaged it.</p><p>{REST}</p>"),
    ],
    ids=range(8),
)
def test_no_date_or_part_of_one_is_invented(html):
    assert extract(html, "https://example.org/2024/03/bridge").published is None


NOTICE = (
    "We and our partners use cookies to store information on your device, measure audiences and choose adverts. " * 9
)


@pytest.mark.parametrize(
    "html",
    [
        page(),
        f"<p>{LEAD}</p><p>{REST}</p>",
        page(story=f"<div>{LEAD}<br><br>{REST}</div>"),
        page(story=f'<div class="teaser">{LEAD}</div><p>{REST}</p>'),
        page(story=f'<p class="lead">{LEAD}</p><div class="body"><p>{LEAD}</p><p>{REST}</p></div>'),
        page(after=f'<div id="cookie-notice"><p>{NOTICE}</p><button>Accept</button></div>'),
        page(after=f'<div id="comments"><div class="comment"><b>Bo</b><p>{REST[::-1]}</p></div></div>'),
        page(
            story=f'<p>{LEAD}<span class="sr-only">(opens a new window)</span></p><script>"<p>"</script><p>{REST}</p>'
        ),
    ],
    ids=["plain", "fragment", "breaks", "teaser", "lead twice", "cookies", "comments", "hidden"],
)
def test_a_short_story_is_found_whole_once_and_alone(html):
    assert (extract(html).kind, extract(html).text) == ("article", STORY)


def test_a_table_keeps_its_rows_and_text_keeps_its_characters():
    table = "<table><tr><th>Year</th><th>Cars a day</th></tr><tr><td>2023</td><td>1,200</td></tr></table>"
    marked = "Engi\xadneers wrote &lt;b&gt; &amp; &amp;amp;&nbsp;on the <em>plans</em>, which the council approved 🌉."
    text = extract(page(story=f"<p>{LEAD}</p><p>{marked}</p><p>{LEAD[::-1]}</p>{table}<p>{REST}</p>")).text
    assert "Year | Cars a day\n2023 | 1,200" in text
    assert "Engineers wrote <b> & &amp; on the plans, which the council approved 🌉." in text


@pytest.mark.parametrize(
    ("text", "encoding", "named"),
    [
        *((RUSSIAN, encoding, named) for encoding in ("windows-1251", "koi8-r", "cp866") for named in (encoding, "")),
        (JAPANESE, "shift_jis", "shift_jis"),
        (JAPANESE, "shift_jis", ""),
        (RUSSIAN, "mac-cyrillic", "x-mac-cyrillic"),
        (RUSSIAN, "utf-8", "windows-1251"),
        (RUSSIAN, "utf-16", ""),
    ],
    ids=lambda value: value[:12],
)
def test_the_encoding_is_found(text, encoding, named):
    html = page(f'<meta charset="{named}">' if named else "", story=f"<p>{text}</p>").replace("©", "")
    assert newsglass.parse_page(html.encode(encoding)).text == text


def test_a_declared_language_counts_only_if_the_text_bears_it_out():
    assert extract(page(story=f"<p>{RUSSIAN}</p>", lang="ru-RU")).language == "ru"
    assert extract(page(lang="de")).language is None
    assert newsglass.extract(page(story=f"<p>{RUSSIAN}</p>", lang="en")).language == "ru"


def test_a_section_is_a_listing_and_a_page_without_a_story_is_neither():
    assert extract(listing({f"/{n}": f"The headline of story number {n} of today" for n in range(8)})).kind == "listing"
    assert extract(f"<ul>{TEASERS}</ul>").kind == "listing"
    assert extract("<h1>Not found</h1><p>There is no such page.</p>").kind == "other"
    assert extract("") == extract("<frameset></frameset>") == Article()


def test_blocks_have_verdicts_and_regions():
    parsed = ParsedPage(page(after='<div class="comments"><p>Nice bridge!</p></div>'))
    regions = {block.text: block.region for block in parsed.blocks}
    texts = "The Courier", "Sport", LEAD, "Nice bridge!", "Most read", "© 2024 The Courier"
    assert [regions[text] for text in texts] == ["header", "navigation", "article", "comments", "sidebar", "footer"]
    assert [block.text for block in parsed.blocks if block.content] == [LEAD, REST]
    assert (parsed.structure["content_blocks"], parsed.structure["links"]) == (2, 9)


def test_links_come_with_their_text_and_what_stands_around_them():
    lead = LEAD.replace("old town", '<a href="/town?a=1&amp;b=2" rel="external nofollow">old <b>town</b></a>')
    anchors = ParsedPage(page(story=f"<p>{lead}</p><p>{REST}</p>") + '<a href="/last"><img src="a.png"></a>').anchors
    [town] = [anchor for anchor in anchors if anchor.in_content]
    assert (town.href, town.text, town.nofollow) == ("/town?a=1&b=2", "old town", True)
    assert town.before.endswith("crossed into the")
    assert town.after.startswith(". The mayor")
    assert (anchors[0].text, anchors[0].region, anchors[-1].href) == ("Home", "navigation", "/last")


def test_a_line_becomes_boilerplate_by_recurring_in_different_articles():
    appeal, boilerplate = "Our journalism depends on readers like you.", Boilerplate()
    for version in range(9):
        boilerplate.learn(f"Bridge opens, version {version}", f"{STORY}\nVersion {version}\n{appeal}")
    assert boilerplate.learned == []
    for number in range(4):
        boilerplate.learn(f"Story {number}", f"{number} {LEAD}\n{appeal}")
    assert boilerplate.removed_from(f"{STORY}\n{appeal}") == STORY
    assert boilerplate.removed_from(appeal) == appeal


def test_the_background_of_a_running_story_is_not_boilerplate():
    boilerplate = Boilerplate()
    for number in range(60):
        boilerplate.learn(f"Story {number}", f"{number} {LEAD}" + f"\n{REST}" * (number > 30 and number % 4 == 0))
    assert boilerplate.learned == []


PIECES = [
    *(
        f"<{end}{tag}>"
        for tag in [
            "p",
            "a",
            "b",
            "h1",
            "br",
            "td",
            "table",
            "math",
            "svg",
            "select",
            "input",
            "noscript",
            "pre",
            "body",
            "xmp",
            "time",
            "x<y",
        ]
        for end in ("", "/")
    ),
    *[
        '<a href="#',
        '<a href="/x">',
        '">',
        "<i hidden>",
        "<!--",
        "-->",
        "<?",
        ">",
        "<",
        "&",
        "&amp;",
        "\0",
        "\xad",
        " ",
        "\n",
    ],
    *["<plaintext>", "<p =", "5 March 2024", "By Ann Lee", "Word", "語", LEAD],
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_any_markup_gives_blocks_that_are_in_the_page(pieces):
    parsed = ParsedPage("".join(pieces))
    shown = "".join(parsed.tree.text().split()).replace("\xad", "")
    for block in parsed.blocks:
        letters = iter(shown)
        assert block.text == block.text.strip() != ""
        assert all(letter in letters for letter in "".join(block.text.split()))
    assert all(anchor.href is not None for anchor in parsed.anchors)
    assert len(parsed.article.text) <= 3 * len(parsed.layout.text)


def test_deep_nesting_is_read():
    assert extract("<div><span>" * 2000 + f"<p>{LEAD}</p><p>{REST}</p>").text == STORY


@pytest.mark.parametrize(
    ("start", "repeated", "selector", "most"),
    [
        ("", "<div>", "div", 512),
        ("", "<span><div></span>", "div", 512),
        ("", "<li><dd>", "li", 512),
        ("<select>", "<option>{}", "option", 500),
        ("", "<p><font size={}>x</p>", "font", 2000 * 17),
    ],
)
def test_shapes_that_are_quadratic_to_parse_are_cut_short(start, repeated, selector, most):
    tree = parse_html(start + "".join(map(repeated.format, range(2000))) + "</select>The end")
    assert len(tree.css(selector)) <= most
    assert tree.body.text().endswith("The end")


def test_an_element_keeps_a_bounded_number_of_attributes():
    node = parse_html("<div " + " ".join(f"a{n}='>'" for n in range(2000)) + ">Text").css_first("div")
    assert (len(node.attributes), node.text()) == (256, "Text")


def test_a_long_and_sloppy_page_is_parsed_whole():
    part = "<div><ul><li><b>a</b><li>b</ul><svg><path/></svg><script>'<div>'</script><!-- <div> --><p>c<br></div><li>d"
    assert parse_html(part * 600).html == LexborHTMLParser(part * 600).html


def test_the_model_is_under_a_megabyte():
    assert Path(WEIGHTS).stat().st_size < 1_000_000


@pytest.mark.parametrize("line", ["<time>04.01.2027 12:55</time>", "<p>12:55, 04.01.2027</p>"])
def test_a_date_above_a_short_story_is_not_part_of_it(line):
    text = "Десять человек спасли из затопленного села, сообщили в понедельник в областной администрации. " * 4
    found = newsglass.extract(f"<article><h1>Паводок</h1>{line}<p>{text}</p></article>")
    assert (found.text, found.published.day) == (text.strip(), 4)
