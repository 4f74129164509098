"""What has been learned of each crawled site's boilerplate."""

from newsglass.collect.web.urls import site_of
from newsglass.pages.boilerplate import Boilerplate
from newsglass.store.records.models import SiteLines


def boilerplate_of(corpus: int, url: str) -> Boilerplate:
    learned = SiteLines.objects.filter(corpus_id=corpus, site=site_of(url)).values_list("learned", flat=True).first()
    return Boilerplate(learned=learned or [])


def learn_boilerplate(corpus: int, url: str, title: str, text: str) -> Boilerplate:
    """Call it inside a transaction."""
    row, _ = SiteLines.objects.get_or_create(corpus_id=corpus, site=site_of(url))
    boilerplate = Boilerplate(row.recent, row.learned)
    boilerplate.learn(title, text)
    row.recent, row.learned = boilerplate.recent, boilerplate.learned
    row.save(update_fields=["recent", "learned"])
    return boilerplate
