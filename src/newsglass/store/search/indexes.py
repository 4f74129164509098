"""Which index is a corpus's, on which engine, and when one on a server goes."""

import logging
import secrets
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from newsglass.errors import UnavailableError
from newsglass.store.atomic import atomic_file
from newsglass.store.columns.files import digest
from newsglass.store.columns.manifest import Manifest, Segment, read_manifest
from newsglass.store.columns.parts import Parts
from newsglass.store.columns.superseded import SupersededError
from newsglass.store.corpus import Corpus, list_corpora
from newsglass.store.home import Home
from newsglass.store.search.engine import Engine
from newsglass.store.search.positions import ids_having_phrase
from newsglass.store.search.searcher import Searcher
from newsglass.store.search.tantivy_engine import TantivyEngine

if TYPE_CHECKING:
    from newsglass.store.search.opensearch_engine import OpenSearchEngine

VERSION = 1
# An index on a server is named newsglass-HOME-CORPUS-VERSION-GENERATION, and its alias newsglass-HOME-CORPUS.
_ON_SERVER = "newsglass-"
_IDENTITY = "search.id"

logger = logging.getLogger(__name__)


def index_name(corpus: Corpus) -> str:
    """The index that an analysis writes."""
    stem = _alias(corpus) if corpus.home.settings.search_url else "index"
    return f"{stem}-{VERSION}-{corpus.generation}"


def is_on_server(index: str | None) -> bool:
    return bool(index and index.startswith(_ON_SERVER))


def index_key(segment: Segment) -> str:
    """The mark on a segment's documents in the index, from which the index itself tells what it lacks."""
    return f"{segment.folder.name}/{segment.outputs['words']}"


def open_engine(home: Home, manifest: Manifest, threads: int = 1) -> Engine:
    assert manifest.index, "only an analysed corpus has an index"
    if is_on_server(manifest.index) != bool(home.settings.search_url):
        raise UnavailableError(
            "The setting search_url has changed since this corpus was analysed. Run `newsglass analyze` to search it."
        )
    if home.settings.search_url:
        return server_engine(home, manifest.index, manifest)
    return TantivyEngine(manifest.folder / manifest.index, threads)


def open_searcher(home: Home, manifest: Manifest, parts: Parts) -> Searcher:
    view = open_engine(home, manifest).view({index_key(segment): segment.size for segment in manifest.segments})
    return Searcher(view, partial(ids_having_phrase, parts))


def server_engine(home: Home, name: str, read_as: Manifest | None = None) -> "OpenSearchEngine":
    from newsglass.store.search.opensearch_engine import OpenSearchEngine
    from newsglass.store.search.opensearch_server import search_server

    settings, successor = home.settings, partial(_successor, read_as) if read_as else None
    return OpenSearchEngine(search_server(settings), name, settings.search_shards, settings.search_replicas, successor)


def settle_index(corpus: Corpus) -> None:
    """With the analysis lock, once a state is published or withdrawn: move the alias, and delete the other indexes."""
    if corpus.home.settings.search_url:
        published, alias = read_manifest(corpus.folder).index, _alias(corpus)
        if published and published.startswith(alias):
            server_engine(corpus.home, published).publish(alias)
        _delete(corpus.home, alias, published)


def delete_indexes(corpus: Corpus) -> None:
    """With the analysis lock, before the corpus is removed."""
    if corpus.home.settings.search_url:
        _delete(corpus.home, _alias(corpus))
        warn_of_other_indexes(corpus)


def warn_of_other_indexes(corpus: Corpus) -> None:
    """After a deletion. What a moved home has left behind cannot be told from the index of a copy that is in use."""
    if not corpus.home.settings.search_url:
        return
    from newsglass.store.search.opensearch_engine import list_indexes
    from newsglass.store.search.opensearch_server import search_server

    names = list_indexes(search_server(corpus.home.settings), f"{_ON_SERVER}*-{corpus.folder.name}")
    if others := sorted(name for name in names if alias_of(name) != _alias(corpus)):
        logger.warning(
            "The words of deleted documents may remain on the search server in %s, from a copy or an earlier place "
            "of this home. Delete what no copy uses.",
            ", ".join(others),
        )


def delete_stray_indexes(home: Home) -> None:
    """Those of corpora that the records no longer have."""
    if home.settings.search_url:
        _delete(home)


def _delete(home: Home, alias: str | None = None, kept: str | None = None) -> None:
    """The indexes of one alias but `kept`, and any strays."""
    from newsglass.store.search.opensearch_engine import delete_index, list_indexes
    from newsglass.store.search.opensearch_server import search_server

    server = search_server(home.settings)
    # Before the corpora are listed, so that a new one's index does not pass for a stray.
    names = list_indexes(server, home_prefix(home))
    others = {_alias(corpus) for corpus in list_corpora(home)} - {alias}
    for name in names:
        if name != kept and alias_of(name) not in others:
            delete_index(server, name)


def _successor(manifest: Manifest) -> tuple[str, Mapping[str, int]]:
    """A rebuild gives the same segments new keys in a new index, so a reader from before it can follow them."""
    current = read_manifest(manifest.folder)
    rebuilt = {(s.id, s.size, s.outputs["words"]): index_key(s) for s in current.segments}
    wanted = [(s.id, s.size, s.outputs["words"]) for s in manifest.segments]
    if not (current.index and is_on_server(current.index) and rebuilt.keys() >= set(wanted)):
        raise SupersededError
    return alias_of(current.index), {rebuilt[key]: key[1] for key in wanted}


def _alias(corpus: Corpus) -> str:
    return f"{home_prefix(corpus.home)}-{corpus.folder.name}"


def alias_of(index: str) -> str:
    return index.rsplit("-", 2)[0]


def home_prefix(home: Home) -> str:
    """The inode tells a home from a copy of it, and stays when the home is renamed or mounted on another machine."""
    file = home.path / _IDENTITY
    if not file.exists():
        with home.lock("search"):
            if not file.exists():
                with atomic_file(file) as output:
                    output.write(secrets.token_hex().encode())
    return _ON_SERVER + digest(file.read_bytes(), file.stat().st_ino)
