from django.db import models

from newsglass.store.records.models.documents import Document


class StoryMember(models.Model):
    """Where a document was put when it arrived. It is never moved, so what points at a story keeps its meaning.

    A story, and a group of copies, has the id of the first document that was added to it.
    """

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True)
    story = models.BigIntegerField()
    copies = models.BigIntegerField()
