"""The steps of an analysis, and what each waits for. The embedded runner and Airflow both follow this list."""

from newsglass.pipeline.plugging import with_plugins
from newsglass.pipeline.step import Planned, Run
from newsglass.pipeline.steps.categories import CATEGORIES
from newsglass.pipeline.steps.embeddings import EMBEDDINGS, embed_documents
from newsglass.pipeline.steps.entities import ENTITIES, NAMES, link_entities
from newsglass.pipeline.steps.facts import FACTS
from newsglass.pipeline.steps.fields import note_lacking
from newsglass.pipeline.steps.finer import FINER, refine_topics
from newsglass.pipeline.steps.index import update_index
from newsglass.pipeline.steps.mentions import MENTIONS
from newsglass.pipeline.steps.places import PLACES, TOPONYMS, learn_homes, open_gazetteer
from newsglass.pipeline.steps.stories import STORIES, find_stories
from newsglass.pipeline.steps.tokens import TOKENS
from newsglass.pipeline.steps.tone import TONE, offer_tone
from newsglass.pipeline.steps.topics import TOPICS
from newsglass.pipeline.steps.training import train_topics
from newsglass.pipeline.steps.words import WORDS, learn_new_forms
from newsglass.settings import Settings


def stop_workers(run: Run) -> None:
    """The steps after this one use threads, and need the memory."""
    run.workers.stop()


# In an order in which they can be run one at a time.
PLAN = (
    Planned(FACTS),
    Planned(TOKENS),
    Planned(learn_new_forms, (TOKENS,), side=True),
    Planned(WORDS, (learn_new_forms,), side=True),
    Planned(MENTIONS),
    Planned(NAMES),
    Planned(ENTITIES, side=True, branch="linking"),
    Planned(link_entities, (ENTITIES,), side=True, branch="linking"),
    Planned(open_gazetteer),
    Planned(TOPONYMS, (open_gazetteer,)),
    Planned(TONE),
    Planned(learn_homes, (TOPONYMS,)),
    Planned(PLACES, (learn_homes,)),
    Planned(offer_tone, (TONE,)),
    Planned(stop_workers, (WORDS, ENTITIES, TONE, PLACES)),
    Planned(update_index, (FACTS, WORDS), side=True),
    Planned(find_stories, (WORDS, ENTITIES, PLACES), side=True, branch="stories"),
    Planned(STORIES, (find_stories,), side=True),
    Planned(train_topics, (FACTS, WORDS), branch="training"),
    Planned(TOPICS, (train_topics,)),
    Planned(embed_documents, by_segment=True),
    Planned(EMBEDDINGS, (embed_documents,)),
    Planned(CATEGORIES),
    # The steps that plug-ins add are put before this one.
    Planned(note_lacking, after_all=True),
    # Last, because a selection may filter by what any other step finds.
    Planned(refine_topics, after_all=True),
    Planned(FINER, (refine_topics,), by_segment=False),
)


def current_plan(settings: Settings) -> list[Planned]:
    return with_plugins(PLAN, settings)
