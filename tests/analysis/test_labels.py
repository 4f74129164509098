import pytest

# Unrelated words, among which a repeated pair stands out as a phrase.
BACKGROUND = {
    "en": "river, dam, rain, bank, loan, orbit, jury, coach, bridge, boat, planet, prison",
    "ru": "река, дождь, банк, кредит, орбита, тренер, мост, лодка, планета, тюрьма",
    "kk": "өзен, жаңбыр, банк, несие, орбита, көпір, қайық, ғаламшар, түрме, мектеп",
    "ja": "川、雨、銀行、軌道、監督、橋、船、惑星、学校、病院",
}


def words_of(newsroom, language, sentences):
    articles = [("", "\n".join([*sentences, BACKGROUND[language]] * 2))]
    return newsroom.train(articles, 1, language).topics[0].words


@pytest.mark.parametrize(
    ("language", "sentences", "expected"),
    [
        ("en", ["They left NATO.", "It joined NATO.", "Nato grows."], "NATO"),
        ("en", ["Floods came.", "We saw a flood.", "After the floods."], "flood"),
        ("en", ["She met Sanders.", "He backed Sanders.", "Not for Sanders."], "Sanders"),
        ("en", ["In New Zealand.", "To New Zealand.", "From New Zealand."], "New Zealand"),
        ("en", ["An anti-virus.", "No anti-virus.", "Their anti-virus."], "anti-virus"),
        ("ru", ["Встреча с Ивановым.", "Письмо от Иванова.", "Вопрос к Иванову."], "Иванов"),
        ("ru", ["Нет железной дороги.", "У железной дороги.", "Это железная дорога."], "железная дорога"),
        ("ru", ["На Сенную площадь.", "За Сенную площадь.", "Это Сенная площадь."], "Сенная площадь"),
        ("ru", ["С главой района.", "Перед главой района.", "Это глава района."], "глава района"),
        ("ru", ["На Сенную площадь.", "За Сенную площадь.", "У Сенной площади."], "Сенная площадь"),
        ("ru", ["Он в Алма-Ате.", "Она в Алма-Ате.", "Мы в Алма-Ате."], "Алма-Ата"),
        ("ru", ["У Олега Седова.", "Для Олега Седова.", "От Олега Седова."], "Олег Седов"),
        ("ru", ["За права человека.", "Про права человека.", "Это права человека."], "права человека"),
        ("kk", ["Бұл даму жоспары.", "Ол даму жоспары.", "Осы даму жоспары."], "даму жоспары"),
        ("ja", ["携帯電話を買う。", "携帯電話が鳴る。", "私の携帯電話だ。"], "携帯電話"),
    ],
)
def test_terms_are_shown_as_people_write_them(newsroom, language, sentences, expected):
    assert expected in words_of(newsroom, language, sentences)


def test_a_name_does_not_repeat_a_root(newsroom):
    topic = newsroom.train([("Iran, Iranian", "In Iran, an Iranian, a tanker, a tanker, a strait, a strait, oil.")], 1)
    assert sorted(word[:4] for word in topic.topics[0].name.split(", ")) == ["Iran", "stra", "tank"]


def test_a_tiny_topic_lists_ten_words_but_is_named_by_its_own(newsroom):
    model = newsroom.train([*newsroom.articles(["sport"], 3), ("Comet", "")], 2)
    tiny = next(topic for topic in model.topics if topic.words[0] == "Comet")
    assert (tiny.name, len(tiny.words)) == ("Comet", 10)
