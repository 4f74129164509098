import pytest


@pytest.fixture
def topics(analysed):
    """The id of each subject's topic."""
    return {tag: analysed.select(tag=tag).topics()["id"][0] for tag in ("floods", "football", "banks", "space")}


@pytest.fixture
def criteria(analysed):
    """With an unrated criterion named mood."""
    analysed.criteria.create("mood")
    return analysed.criteria


@pytest.fixture
def first(analysed):
    """`first(tag)` is the first document on a subject, as it is exported."""
    return lambda tag: next(analysed.select(tag=tag).documents())
