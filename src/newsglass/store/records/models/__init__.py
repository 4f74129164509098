from newsglass.store.records.models.criteria import Criterion, Expert, Label, Part, Rating
from newsglass.store.records.models.documents import Body, Corpus, Document, Segment, Source
from newsglass.store.records.models.jobs import Job
from newsglass.store.records.models.topics import Topic, TopicModel

__all__ = [
    "Body",
    "Corpus",
    "Criterion",
    "Document",
    "Expert",
    "Job",
    "Label",
    "Part",
    "Rating",
    "Segment",
    "Source",
    "Topic",
    "TopicModel",
]
