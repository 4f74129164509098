"""The page that a crawled document came from, as the extractor now sees it."""

import zlib

from newsglass.errors import NotFoundError
from newsglass.pages.decoding import decode_page
from newsglass.pages.page import ParsedPage
from newsglass.store.corpus import Corpus
from newsglass.store.records.boilerplate import boilerplate_of
from newsglass.store.records.models import Original


def kept_page(corpus: Corpus, document_id: int) -> ParsedPage:
    corpus.home.ensure_open()
    original = Original.objects.filter(pk=document_id, document__corpus_id=corpus.id).first()
    if original is None:
        raise NotFoundError(f"No page is kept for document {document_id}. Only crawled articles have one.")
    html = decode_page(zlib.decompress(original.html), original.content_type, original.url)
    return ParsedPage(html, original.url, boilerplate_of(corpus.id, original.url))
