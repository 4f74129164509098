"""Times that only the crawler compares are Unix times."""

from django.db import models

from newsglass.store.records.models.documents import Corpus, Document, Source
from newsglass.store.records.models.ontologies import Focus


class Subscription(models.Model):
    """An address that a user follows."""

    id: int
    corpus_id: int
    source_id: int
    corpus = models.ForeignKey(Corpus, models.CASCADE)
    source = models.ForeignKey(Source, models.CASCADE)
    # Whether the user chose the source's name. Otherwise it is that of the site, which a feed may reveal.
    named = models.BooleanField(default=False)
    url = models.TextField()
    credentials = models.TextField(blank=True)
    groups = models.JSONField(default=list)
    include = models.JSONField(default=list)
    exclude = models.JSONField(default=list)
    since = models.DateField(null=True)
    added = models.FloatField()
    # The rest is what crawling has found out. The kind is site, feed or sitemap.
    kind = models.CharField(max_length=8, blank=True)
    sites = models.JSONField(default=list)
    has_feeds = models.BooleanField(default=False)
    archive_taken = models.PositiveIntegerField(default=0)
    last_poll = models.FloatField(null=True)
    last_article = models.FloatField(null=True)
    last_title = models.TextField(blank=True)
    error = models.TextField(blank=True)
    error_at = models.FloatField(null=True)


class Crawl(models.Model):
    """Whether a corpus is being crawled, and what has come of it since that was started."""

    corpus = models.OneToOneField(Corpus, models.CASCADE, primary_key=True)
    state = models.CharField(max_length=8, default="on")
    outcomes = models.JSONField(default=dict)


class Crawler(models.Model):
    """A running crawler. Its leases on hosts and links end with it."""

    id: int
    corpus = models.ForeignKey(Corpus, models.CASCADE, null=True)
    expires = models.FloatField()


class Host(models.Model):
    """Shared by all corpora, since a server does not care whom a request is for."""

    id: int
    name = models.TextField(unique=True)
    crawler = models.BigIntegerField(null=True)
    # No request before either: the first is what politeness or the site demands, the second our own back-off.
    ready = models.FloatField(default=0)
    resting = models.FloatField(default=0)
    failures = models.PositiveIntegerField(default=0)


class RobotsFile(models.Model):
    origin = models.TextField(primary_key=True)
    text = models.TextField()
    fetched = models.FloatField()


class Link(models.Model):
    """An address in the frontier. It stays after its fetch, which is how it is known when it is met again."""

    class Role(models.TextChoices):
        START = "start"
        FEED = "feed"
        SITEMAP = "sitemap"
        GUESS = "guess"
        PAGE = "page"

    id: int
    corpus_id: int
    subscription_id: int
    host_id: int
    corpus = models.ForeignKey(Corpus, models.CASCADE, db_index=False)
    # It belongs to one of these two.
    subscription = models.ForeignKey(Subscription, models.CASCADE, null=True)
    focus = models.ForeignKey(Focus, models.CASCADE, null=True, db_index=False)
    # In a focused crawl, how many irrelevant pages in a row lead to it.
    misses = models.PositiveSmallIntegerField(null=True)
    key = models.BinaryField(max_length=16)
    url = models.TextField()
    role = models.CharField(max_length=8, choices=Role)
    depth = models.PositiveSmallIntegerField(default=0)
    # What the feed, sitemap or page that listed it said; and a digest of that from each, to notice a change by.
    item = models.JSONField(default=dict)
    stamps = models.JSONField(default=dict)
    # Null when there is nothing to do, and 0 for at once. Of a host's due links the lowest rank goes first.
    due = models.FloatField(null=True)
    rank = models.FloatField()
    # Seconds between polls. Null for what is fetched once.
    interval = models.FloatField(null=True)
    crawler = models.BigIntegerField(null=True)
    # Where redirects have led so far. The host is that of this address.
    location = models.TextField(blank=True)
    host = models.ForeignKey(Host, models.DO_NOTHING, db_index=False)
    redirects = models.PositiveSmallIntegerField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)
    etag = models.TextField(blank=True)
    modified = models.TextField(blank=True)
    was_read = models.BooleanField(default=False)
    outcome = models.CharField(max_length=16, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "corpus"], name="one_link_per_address")]
        # Each holds only the rows that it is asked for, so the millions that are done with cost nothing.
        indexes = [
            models.Index(
                fields=["corpus", "host", "rank", "due"], condition=models.Q(due__isnull=False), name="waiting"
            ),
            models.Index(fields=["crawler"], condition=models.Q(crawler__isnull=False), name="leased"),
            models.Index(fields=["subscription", "role"], condition=models.Q(interval__isnull=False), name="polled"),
            models.Index(
                fields=["focus", "outcome", "host", "rank"], condition=models.Q(focus__isnull=False), name="focused"
            ),
        ]


class Alias(models.Model):
    """One of the things that a crawled article is recognised by, such as an address that led to it."""

    document_id: int
    corpus = models.ForeignKey(Corpus, models.CASCADE, db_index=False)
    key = models.BinaryField(max_length=16)
    document = models.ForeignKey(Document, models.CASCADE)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "corpus"], name="one_document_per_alias")]


class Original(models.Model):
    """The page that a document was extracted from, as it was sent, compressed with zlib."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True)
    url = models.TextField()
    content_type = models.TextField()
    html = models.BinaryField()


class SiteLines(models.Model):
    """The marks of the lines in a site's latest articles, and of those that have proved to be its boilerplate."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, db_index=False)
    site = models.TextField()
    recent = models.JSONField(default=list)
    learned = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "site"], name="one_memory_per_site")]
