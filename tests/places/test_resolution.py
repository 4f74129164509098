import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import newsglass
from newsglass.places.finding import find_places
from newsglass.places.gazetteer import NOWHERE, Kind, shipped
from newsglass.places.lookup import full_name, look_up
from newsglass.text.entities.finding import tag_texts


def places(texts, language):
    return find_places(tag_texts(texts, language), language, shipped())


def found(text, language):
    return {text[p["start"] : p["end"]]: full_name(p) for p in places([text], language)[0]}


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "The USA, France and China signed.", {"USA": "United States", "France": "France", "China": "China"}),
        ("en", "He lives in Long Beach, CA.", {"Long Beach": "Long Beach, California, US", "CA": "California, US"}),
        ("en", "Georgia voted, and Atlanta cheered.", {"Georgia": "Georgia, US", "Atlanta": "Atlanta, Georgia, US"}),
        ("en", "Georgia voted, and Tbilisi cheered.", {"Georgia": "Georgia", "Tbilisi": "Tbilisi, GE"}),
        ("en", "It was dry in Paris, Texas.", {"Paris": "Paris, Texas, US", "Texas": "Texas, US"}),
        ("en", "Floods hit Zzyxwick and Denver.", {"Denver": "Denver, Colorado, US"}),
        ("ru", "Встреча прошла в Нур-Султане.", {"Нур-Султане": "Astana, KZ"}),
        ("ru", "Алма-Ата ждёт гостей. В Шымкенте жара.", {"Алма-Ата": "Almaty, KZ", "Шымкенте": "Shymkent, KZ"}),
        ("ru", "Снег в Усть-Каменогорске.", {"Усть-Каменогорске": "Ust-Kamenogorsk, East Kazakhstan Region, KZ"}),
        ("ru", "Пожар в Алтайском крае.", {"Алтайском крае": "Altai Krai, RU"}),
        ("kk", "Астанада жиын өтті.", {"Астанада": "Astana, KZ"}),
        ("kk", "Қарағандыда қар жауды.", {"Қарағандыда": "Karagandy, Karaganda Region, KZ"}),
        ("kk", "Кеше жапон спортшысы жеңді.", {"жапон": "Japan"}),
        ("kk", "Леброн дебютін Сан Диегода жасамақ.", {"Сан Диегода": "San Diego, California, US"}),
        ("de", "Der Kölner Dom ist zu.", {"Kölner": "Köln, North Rhine-Westphalia, DE"}),
        ("de", "Der Streik begann in Essen.", {"Essen": "Essen, North Rhine-Westphalia, DE"}),
        ("ja", "大阪市で地震があった。", {"大阪市": "Osaka, Ōsaka Prefecture, JP"}),
    ],
)
def test_a_name_is_the_place_that_fits(language, text, expected):
    assert found(text, language) == expected


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("ru", "Владимир Путин подписал закон."),
        ("ru", "Самое важное впереди. Пара часов ничего не решит."),
        ("ru", "Авария на Московском проспекте."),
        ("en", "Bill Clinton spoke. Clinton said that reading is nice."),
        ("en", "The White House told the Air Force to fly to the Islands."),
        ("en", "Their agenda in White House meetings is secret."),
        ("en", "They denied any part in Kim's death."),
        ("en", "He told Al Jazeera about the Dakota Access Pipeline and the Center for Population Change."),
        ("kk", "Әнші Линда сахнаға шықты."),
        ("de", "Das Essen für die EU war kalt."),
        ("ja", "メインの料理は魚です。"),
    ],
)
def test_people_streets_and_common_words_are_no_places(language, text):
    assert found(text, language) == {}


def test_a_town_with_a_misleading_name_is_found_with_its_state():
    assert found("A fire broke out in White House, Tennessee.", "en")["White House"] == "White House, Tennessee, US"


def test_a_small_town_is_found_in_the_name_of_its_own_body():
    text = "The Pineville Police Department asked Louisiana for help."
    assert found(text, "en")["Pineville"] == "Pineville, Louisiana, US"


def test_annotate_gives_offsets_coordinates_and_ids():
    (place,) = newsglass.annotate("😀 Rain fell in Almaty.", "en", only="places")["places"]
    assert place.items() >= {"start": 15, "end": 21, "kind": "town", "geonames_id": 1526384, "country": "KZ"}.items()
    assert (place["lat"], place["lon"]) == pytest.approx((43.25, 76.92), abs=0.05)


PIECES = st.sampled_from(["Paris", "Texas", "CA", "Mass", "in", "Алматы", "東京", "New York", ",", ".", " ", "\n", "-"])


@settings(max_examples=12)
@given(st.lists(st.lists(PIECES).map(" ".join), max_size=3), st.sampled_from(["en", "ru", None]))
def test_spans_are_in_order_and_do_not_depend_on_other_texts(texts, language):
    together = places(texts, language)
    assert together == [places([text], language)[0] for text in texts]
    for text, own in zip(texts, together, strict=True):
        bounds = [0, *(place[end] for place in own for end in ("start", "end")), len(text)]
        assert bounds == sorted(bounds)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("kz", "Kazakhstan"),
        ("Германии", "Germany"),
        ("1526384", "Almaty, KZ"),
        ("paris, tx", "Paris, Texas, US"),
        ("Целиноград", "Astana, KZ"),
    ],
)
def test_a_place_is_looked_up_by_code_id_or_any_name(typed, expected):
    assert full_name(shipped().describe(look_up(typed, shipped())).row(0, named=True)) == expected


@pytest.mark.parametrize("typed", ["", ",", "9" * 40, "\ud800", "Paris, Japan"])
def test_what_names_no_place_finds_none(typed):
    assert not len(look_up(typed, shipped()))


def test_every_shipped_town_lies_in_a_country():
    towns = np.flatnonzero(shipped().column("kind") == Kind.TOWN)
    assert len(towns) > 200_000
    assert NOWHERE not in shipped().enclosing(towns, Kind.COUNTRY)
