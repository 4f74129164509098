import random

import numpy as np
import pytest

from newsglass.analysis.passages import Passages
from newsglass.analysis.topics.training import train
from newsglass.text.lexicon import describe_forms
from newsglass.text.tokens import tokenize

SUBJECTS = {
    "sport": "goal striker coach stadium referee penalty league trophy keeper tournament midfielder derby",
    "flood": "river dam rain levee evacuation sandbag rescue bridge village downpour embankment boat",
    "money": "bank loan inflation credit mortgage deposit currency investor bond budget lender dividend",
    "space": "rocket orbit satellite astronaut telescope planet capsule launch crater comet galaxy lunar",
    "court": "judge jury verdict lawyer appeal witness prosecutor prison testimony bail felony parole",
}


class Newsroom:
    """Makes up articles on known subjects."""

    subjects = {subject: words.split() for subject, words in SUBJECTS.items()}

    def articles(self, subjects, each, seed=0):
        """Titles and bodies; article i is on subject `i % len(subjects)`."""
        chance = random.Random(seed)

        def sentence(subject):
            return " and the ".join(chance.choices(self.subjects[subject], k=4)).capitalize() + "."

        return [(sentence(s), " ".join(sentence(s) for _ in range(5))) for _ in range(each) for s in subjects]

    def passages(self, articles, language="en", sources=None):
        tokens = tokenize([part for article in articles for part in article], language)
        sources = np.array([-1] * len(articles) if sources is None else sources, np.int64)
        return Passages(describe_forms(tokens.forms, language), tokens.ids, tokens.offsets, sources)

    def train(self, articles, topics, language="en", sources=None):
        return train([self.passages(articles, language, sources)], topics, 0)

    def subject_of(self, label):
        return next(subject for subject, words in self.subjects.items() if label.words[0].lower() in words)


@pytest.fixture(scope="session")
def newsroom():
    return Newsroom()


@pytest.fixture(scope="session")
def model(newsroom):
    return newsroom.train(newsroom.articles(SUBJECTS, 40), 5)
