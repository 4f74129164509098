from dataclasses import dataclass

import pytest

from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.reader import read_paths


@dataclass
class Result:
    batches: list

    @property
    def documents(self):
        return [document for batch in self.batches for document in batch.documents]

    @property
    def rejections(self):
        return [rejection for batch in self.batches for rejection in batch.rejections]

    @property
    def mapping(self):
        return self.batches[0].mapping

    @property
    def refusal(self):
        """The one rejection of a file from which nothing was taken."""
        (rejection,) = self.rejections
        assert rejection.whole_file
        assert not self.documents
        return rejection

    def all(self, name):
        return [getattr(document, name) for document in self.documents]


@pytest.fixture
def read(tmp_path):
    """Read a file with the given content, or the one already written under that name."""

    def read_file(content=None, name="news.csv", **options):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Result(list(read_paths([path], ReadOptions(**options))))

    return read_file
