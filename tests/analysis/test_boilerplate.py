import pytest

from newsglass.analysis.topics.inference import infer

FOOTERS = {
    "long": "\nSubscribe to the Gazette newsletter before {} March, and support independent local journalism.",
    "short": "\nDownload Gazette podcasts",
    "run into the text": " subscribe now to support Gazette journalism through our weekly newsletter",
}
ADVERT = "\nOur bank offers every investor a loan, a mortgage and a deposit on easy credit."


def with_footer(articles, footer, every):
    return [
        (title, body.rstrip(".") + footer.format(i) if i % every == 0 else body)
        for i, (title, body) in enumerate(articles)
    ]


@pytest.mark.parametrize("footer", FOOTERS.values(), ids=FOOTERS)
@pytest.mark.parametrize("source_known", [True, False])
def test_an_outlets_footer_is_in_no_topic(newsroom, footer, source_known):
    articles = with_footer(newsroom.articles(newsroom.subjects, 30), footer, every=7)
    sources = [i % 7 for i in range(len(articles))] if source_known else None
    model = newsroom.train(articles, 8, sources=sources)
    assert not [topic.name for topic in model.topics if "gazette" in " ".join(topic.words).lower()]


def test_a_footer_does_not_sway_a_new_document(newsroom):
    articles = with_footer(newsroom.articles(newsroom.subjects, 30), ADVERT, every=3)
    model = newsroom.train(articles, 5, sources=[i % 3 for i in range(len(articles))])
    weights = infer(model, newsroom.passages([("", "A comet." + ADVERT)]))
    assert [newsroom.subject_of(model.topics[i]) for i in weights.indices] == ["space"]


def test_unknown_words_are_not_placed_by_the_footer_after_them(newsroom):
    model = newsroom.train(with_footer(newsroom.articles(newsroom.subjects, 30), ADVERT, every=2), 5)
    weights = infer(model, newsroom.passages([("", "Zeppelins." + ADVERT), ("", "Zeppelins.")])).toarray()
    assert weights[0].tolist() == weights[1].tolist()


def test_a_text_reprinted_whole_keeps_its_subject(newsroom):
    reprints = [(f"Update {word}", newsroom.articles(["space"], 1)[0][1]) for word in "abcdefgh"]
    model = newsroom.train(newsroom.articles(["sport", "flood"], 30) + reprints, 3)
    assert any(set(topic.words[:5]) & set(newsroom.subjects["space"]) for topic in model.topics)
