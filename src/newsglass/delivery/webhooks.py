"""Webhooks, through the same guarded client as the crawler's."""

from base64 import b64encode

import orjson

from newsglass.collect.web.exchange import Request
from newsglass.collect.web.guard import foreseen_refusal
from newsglass.collect.web.urls import read_address
from newsglass.delivery.message import Message
from newsglass.errors import InputError
from newsglass.settings import Settings

KIND = "webhook"


def check(address: str, settings: Settings) -> None:
    try:
        url = read_address(address).url
    except InputError:
        raise InputError("This is not a usable address for a webhook. Write it like https://example.org/hook") from None
    if refusal := foreseen_refusal(url, settings.private_networks, look_up=False):
        raise InputError(refusal)


def send(address: str, key: str, message: Message, settings: Settings) -> str:
    """What went wrong, or nothing. A redirect is a failure."""
    from newsglass.collect.web.fetcher import Fetcher

    files = [{"name": name, "base64": b64encode(content).decode()} for name, content in message.attachments.items()]
    body = orjson.dumps(
        {**message.data, "key": key, "title": message.title, "text": message.text, "attachments": files}
    )
    target = read_address(address)
    with Fetcher(settings) as fetcher:
        response = fetcher.submit(Request(target.url, 0, credentials=target.credentials, json=body)).result()
    return "" if response.ok else response.problem
