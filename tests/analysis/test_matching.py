from newsglass.analysis.topics.matching import match


def test_a_model_matches_itself(model):
    matches = match(model, model)
    assert matches.topics == {i: i for i in range(len(model.topics))}
    assert matches.themes == {i: i for i in range(len(model.themes))}


def test_only_subjects_in_both_models_are_matched(newsroom):
    old = newsroom.train(newsroom.articles(["sport", "flood", "money"], 20), 3)
    new = newsroom.train(newsroom.articles(["space", "money", "court", "sport"], 40, seed=1), 4)
    pairs = [(new.topics[i], old.topics[j]) for i, j in match(old, new).topics.items()]
    assert sorted(tuple(map(newsroom.subject_of, pair)) for pair in pairs) == [("money", "money"), ("sport", "sport")]


def test_a_topic_that_splits_has_one_heir(newsroom):
    articles = newsroom.articles(["sport"], 40)
    assert list(match(newsroom.train(articles, 1), newsroom.train(articles, 2)).topics.values()) == [0]
