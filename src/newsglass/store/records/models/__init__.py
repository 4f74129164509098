from newsglass.store.records.models.alerts import Alert, AlertRule, Match
from newsglass.store.records.models.classifiers import Classifier
from newsglass.store.records.models.crawling import (
    Alias,
    Crawl,
    Crawler,
    Host,
    Link,
    Original,
    RobotsFile,
    SiteLines,
    Subscription,
)
from newsglass.store.records.models.criteria import Criterion, Expert, Grant, Label, Part, Rating
from newsglass.store.records.models.deletion import Deletion, Tombstone
from newsglass.store.records.models.delivery import Attachment, Channel, Delivery
from newsglass.store.records.models.documents import Body, Corpus, Document, Membership, Revision, Segment, Source
from newsglass.store.records.models.entities import Entity
from newsglass.store.records.models.jobs import Job, JobLine, Schedule, SetAside
from newsglass.store.records.models.ontologies import Find, Focus, Ontology
from newsglass.store.records.models.places import PlaceCorrection
from newsglass.store.records.models.policies import ListedAddress, LoggedDecision, Policy, PolicyGroup
from newsglass.store.records.models.reports import Clip, Exclusion, Report
from newsglass.store.records.models.selections import SavedSelection
from newsglass.store.records.models.stories import StoryMember
from newsglass.store.records.models.topics import Refinement, Topic, TopicModel

__all__ = [
    "Alert",
    "AlertRule",
    "Alias",
    "Attachment",
    "Body",
    "Channel",
    "Classifier",
    "Clip",
    "Corpus",
    "Crawl",
    "Crawler",
    "Criterion",
    "Deletion",
    "Delivery",
    "Document",
    "Entity",
    "Exclusion",
    "Expert",
    "Find",
    "Focus",
    "Grant",
    "Host",
    "Job",
    "JobLine",
    "Label",
    "Link",
    "ListedAddress",
    "LoggedDecision",
    "Match",
    "Membership",
    "Ontology",
    "Original",
    "Part",
    "PlaceCorrection",
    "Policy",
    "PolicyGroup",
    "Rating",
    "Refinement",
    "Report",
    "Revision",
    "RobotsFile",
    "SavedSelection",
    "Schedule",
    "Segment",
    "SetAside",
    "SiteLines",
    "Source",
    "StoryMember",
    "Subscription",
    "Tombstone",
    "Topic",
    "TopicModel",
]
