import csv

from playwright.sync_api import expect

from tests.corpus import articles

MARKUP = '<b>bold</b> <img src=x onerror=alert(1)> &amp; <a href="/x">%{y}</a></script>'


def test_a_file_is_uploaded_searched_and_explored(open_app, analysed, tmp_path):
    with (tmp_path / "news.csv").open("w", newline="", encoding="utf-8") as file:
        table = csv.DictWriter(file, ["title", "text", "published", "url", "subject"], extrasaction="ignore")
        table.writeheader()
        table.writerows(articles())
    tab = open_app(analysed.switch("fresh"))
    tab.get_by_role("link", name="Import a file").click()
    tab.wait_for_load_state()
    tab.set_input_files("input[type=file]", tmp_path / "news.csv")
    tab.wait_for_url("**/import/*")
    tab.select_option("#column-tags", "=subject")
    expect(tab.get_by_role("cell", name="football", exact=True)).to_be_visible()
    tab.get_by_role("button", name="Import and analyse").click()
    tab.get_by_role("link", name="Open the overview").click(timeout=180_000)
    expect(tab.locator(".figures")).to_contain_text("120")

    tab.get_by_role("link", name="Search", exact=True).click()
    tab.get_by_label("Query").fill("rockets")
    tab.keyboard.press("Enter")
    expect(tab).to_have_url("/search?corpus=fresh&q=rockets")
    expect(tab.locator(".facet", has_text="Tags")).to_contain_text("space")

    tab.get_by_role("link", name="Topics", exact=True).click()
    tab.locator(".treemap .slice").last.click()
    expect(tab.locator("#words")).to_contain_text("rocket")
    expect(tab.locator("#volume .point").first).to_be_attached()


def test_charts_open_documents_by_mouse_and_keyboard_and_save_as_pictures(open_app, analysed):
    tab = open_app(analysed)
    mondays = ["Mar 42024", "Mar 11", "Mar 18", "Mar 25", "Apr 1", "Apr 8"]
    expect(tab.locator("#volume .xtick")).to_have_text(mondays)
    for name in ("volume", "topics"):
        tab.locator(f"#{name} summary[title=Download]").click()
        with tab.expect_download() as saved:
            tab.locator(f"#{name} [data-picture]").click()
        assert saved.value.path().read_bytes().startswith(b"\x89PNG")
    tab.locator("#volume .point").nth(4).click(force=True)
    expect(tab).to_have_url("/search?corpus=main&since=2024-03-05&until=2024-03-05")
    tab.goto("/")
    expect(tab.locator("#volume .point").first).to_be_attached()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        tab.locator("#volume .plot").press(key)
    expect(tab).to_have_url("/search?corpus=main&since=2024-03-02&until=2024-03-02")


def test_markup_in_documents_and_names_stays_text(open_app, analysed, add):
    marked = {"title": MARKUP, "source": MARKUP, "authors": [MARKUP], "tags": [MARKUP], MARKUP: 1}
    add(analysed, [articles(1, start=120)[0] | marked | {"url": "javascript:alert(1)"}])
    analysed.analyze()
    document, topic = analysed.select().hits(sort="newest")[0].id, analysed.select().topics()["id"][0]
    analysed.rename_topic(topic, MARKUP)
    tab = open_app(analysed)
    for address in ("/search", f"/documents/{document}", f"/topics/{topic}", "/topics", "/"):
        tab.goto(address)
        expect(tab.locator("main")).to_contain_text(MARKUP)
        assert tab.locator("main img, main b, a[href^=javascript], .plot a").count() == 0
    expect(tab.locator("#trends .legend")).to_contain_text(MARKUP[:30])
    tab.locator("#trends .plot").press("ArrowRight")
    expect(tab.locator("#trends .hovertext")).to_contain_text(MARKUP)
