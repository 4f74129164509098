"""Objects and prefixes in S3, reached with the credentials and the endpoint that boto3 finds."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import IO, Any

from newsglass.collect.files.entries import Entry, is_clutter
from newsglass.errors import InputError, NewsglassError

try:
    import boto3
    from boto3.exceptions import Boto3Error
    from botocore.exceptions import BotoCoreError, ClientError
except ImportError:
    raise InputError('An s3:// address needs boto3. Run: pip install "newsglass[s3]"') from None

_MISSING = ("404", "NoSuchKey", "NoSuchBucket")


def in_bucket(address: str) -> "InBucket":
    bucket, _, key = address.removeprefix("s3://").partition("/")
    with _explained(address):
        return InBucket(boto3.client("s3"), bucket, key)


@dataclass(frozen=True)
class InBucket:
    client: Any
    bucket: str
    key: str

    def __str__(self) -> str:
        return f"s3://{self.bucket}/{self.key}".rstrip("/")

    @property
    def name(self) -> str:
        return self.key.rpartition("/")[2]

    def is_folder(self) -> bool:
        return not self.name or self.exists()

    def exists(self) -> bool:
        with _explained(self):
            return bool(self.client.list_objects_v2(Bucket=self.bucket, Prefix=self._prefix, MaxKeys=1)["KeyCount"])

    def below(self, name: str) -> "InBucket":
        return replace(self, key=self._prefix + name)

    def files(self) -> dict[str, float]:
        with _explained(self):
            pages = self.client.get_paginator("list_objects_v2").paginate(Bucket=self.bucket, Prefix=self._prefix)
            objects = [item for page in pages for item in page.get("Contents", ())]
        found = {item["Key"].removeprefix(self._prefix): item["LastModified"].timestamp() for item in objects}
        # The console marks a folder with an empty object whose key ends in a slash.
        return {
            name: at for name, at in found.items() if name[-1:] not in "/" and not any(map(is_clutter, name.split("/")))
        }

    def entry(self) -> Entry:
        return Entry(str(self), 0, 0, self._open)

    @contextmanager
    def writing(self) -> Iterator[IO[bytes]]:
        with tempfile.TemporaryFile() as file:
            yield file
            file.seek(0)
            with _explained(self):
                self.client.upload_fileobj(file, self.bucket, self.key)

    def discard_unfinished(self, names: set[str]) -> None:
        """An upload that was cut short leaves no object."""

    def _open(self) -> IO[bytes]:
        with _explained(self):
            return io.BufferedReader(_Download(self, self.client.get_object(Bucket=self.bucket, Key=self.key)["Body"]))

    @property
    def _prefix(self) -> str:
        return f"{self.key}/" if self.name else self.key


class _Download(io.RawIOBase):
    def __init__(self, source: InBucket, body: Any) -> None:
        self._source, self._body = source, body

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _explained(self._source):
            return int(self._body.readinto(buffer))

    def close(self) -> None:
        self._body.close()
        super().close()


@contextmanager
def _explained(address: object) -> Iterator[None]:
    try:
        yield
    except (BotoCoreError, Boto3Error, ClientError) as error:
        if isinstance(error, ClientError) and error.response["Error"]["Code"] in _MISSING:
            raise InputError(f"{address} does not exist. Check the address.") from None
        raise NewsglassError(f"{address} cannot be reached: {error}. Check the AWS credentials and region.") from None
