import secrets

from django.db import models


def new_token() -> str:
    """Names derived data. An id would not do: other records, or an older copy of these, use the same ids."""
    return secrets.token_hex(4)


class Corpus(models.Model):
    id: int
    name = models.CharField(max_length=64, unique=True)
    token = models.CharField(max_length=8, default=new_token)
    # Renewed, with the segments' tokens, to make all derived data anew while readers keep the old.
    generation = models.CharField(max_length=8, default=new_token)
    # Whether it has been given the ready tone criterion, which users may have deleted since.
    tone_offered = models.BooleanField(default=False)


class Source(models.Model):
    id: int
    corpus = models.ForeignKey(Corpus, models.CASCADE)
    name = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "name"], name="one_source_per_name")]


class Membership(models.Model):
    """A source's place in a group, such as a country."""

    source = models.ForeignKey(Source, models.CASCADE)
    group = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "group"], name="one_membership_per_group")]


class Segment(models.Model):
    """A fixed set of documents that is analysed together. To change the set, a new segment replaces it."""

    id: int
    corpus = models.ForeignKey(Corpus, models.CASCADE)
    token = models.CharField(max_length=8, default=new_token)
    size = models.PositiveIntegerField()
    # The corpus's documents by language when the segment was made: kept so that a rebuild detects the same languages.
    known_languages = models.JSONField(default=dict)


class Document(models.Model):
    id: int
    segment_id: int | None
    body: "Body"
    corpus = models.ForeignKey(Corpus, models.CASCADE, db_index=False)
    segment = models.ForeignKey(Segment, models.SET_NULL, null=True)
    fingerprint = models.BinaryField(max_length=16)
    external_id = models.TextField(null=True)
    title = models.TextField()
    url = models.TextField(null=True)
    source = models.ForeignKey(Source, models.PROTECT, null=True)
    authors = models.JSONField(default=list)
    tags = models.JSONField(default=list)
    # ISO 8601 text, because a timestamp would lose the publisher's offset and invent a time for a bare date.
    published = models.CharField(max_length=48, null=True)
    declared_language = models.CharField(max_length=8, null=True)
    fields = models.JSONField(default=dict)
    characters = models.PositiveIntegerField()
    added = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "fingerprint"], name="one_document_per_fingerprint")]
        indexes = [models.Index(fields=["url"], condition=models.Q(url__isnull=False), name="document_by_url")]


class Revision(models.Model):
    """A document has changed since its segment was made. The next analysis replaces the segment."""

    corpus = models.ForeignKey(Corpus, models.CASCADE)
    document = models.ForeignKey(Document, models.CASCADE)
    # Not a foreign key: readers go on seeing the segment until its replacement is published.
    segment = models.BigIntegerField()


class Body(models.Model):
    """A document's text, apart from its row so that moving it between segments does not rewrite the text."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True)
    text = models.TextField()
