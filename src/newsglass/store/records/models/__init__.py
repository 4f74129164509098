from newsglass.store.records.models.documents import Body, Corpus, Document, Segment, Source
from newsglass.store.records.models.entities import Entity
from newsglass.store.records.models.jobs import Job
from newsglass.store.records.models.places import PlaceCorrection
from newsglass.store.records.models.topics import Topic, TopicModel

__all__ = ["Body", "Corpus", "Document", "Entity", "Job", "PlaceCorrection", "Segment", "Source", "Topic", "TopicModel"]
