"""Whether an upgrade, a plug-in or a setting has changed the steps for documents that were analysed."""

from collections.abc import Sequence

from newsglass.pipeline.plan import current_plan
from newsglass.pipeline.plugging import segment_steps
from newsglass.pipeline.step import Run, SegmentStep
from newsglass.store.columns.manifest import Manifest, Segment, read_manifest
from newsglass.store.columns.schemas import PLUGIN
from newsglass.store.corpus import Corpus
from newsglass.store.search.indexes import is_on_server


def is_outdated(corpus: Corpus) -> bool:
    manifest = read_manifest(corpus.folder)
    if manifest.index and is_on_server(manifest.index) != bool(corpus.home.settings.search_url):
        return True
    steps, segments = segment_steps(current_plan(corpus.home.settings)), manifest.segments
    stored = {name for segment in segments for name in segment.outputs if name.startswith(PLUGIN)}
    if stored - {step.name for step in steps}:
        return True
    return not all(step.is_current(corpus, segment) for segment in segments for step in steps)


def unfinished_segments(run: Run, published: Manifest, steps: Sequence[SegmentStep]) -> list[Segment]:
    """Those of the draft that are new, or outdated."""
    drafted = {segment.folder for segment in run.draft.segments}
    kept = (segment for segment in published.segments if segment.folder in drafted)
    done = {segment.folder for segment in kept if all(step.is_current(run.corpus, segment) for step in steps)}
    return [segment for segment in run.draft.segments if segment.folder not in done]
