"""E-mail, Telegram and Slack, through Apprise."""

import logging
import mimetypes
from typing import Any

from newsglass.delivery.message import Message
from newsglass.errors import InputError

# Apprise knows many more. Some of them post to any host or act on this machine, out of the outbound guard's sight.
KINDS = {
    "mailto://": "e-mail",
    "mailtos://": "e-mail",
    "tgram://": "Telegram",
    "slack://": "Slack",
    "https://hooks.slack.com/": "Slack",
}
_EXAMPLES = {
    "e-mail": "mailtos://USER:PASSWORD@example.org?smtp=mail.example.org&to=desk@example.org",
    "Telegram": "tgram://BOT_TOKEN/CHAT_ID",
    "Slack": "https://hooks.slack.com/services/T…/B…/…",
}


def check(kind: str, address: str) -> None:
    if _service(address) is None:
        raise InputError(f"This is not a usable address for {kind}. Write it like {_EXAMPLES[kind]}")


def send(kind: str, address: str, message: Message, seconds: float) -> str:
    """What went wrong, or nothing."""
    from apprise import Apprise, NotifyFormat
    from apprise.attachment.memory import AttachMemory

    service = _service(address)
    service.socket_connect_timeout = service.socket_read_timeout = seconds
    files = [
        AttachMemory(content=content, name=name, mimetype=mimetypes.guess_type(name)[0])
        for name, content in message.attachments.items()
    ]
    is_html = kind == "e-mail" and bool(message.html)
    body, body_format = (message.html, NotifyFormat.HTML) if is_html else (message.text, NotifyFormat.TEXT)
    if Apprise(service).notify(body, " ".join(message.title.split()), body_format=body_format, attach=files or None):
        return ""
    return f"The {kind} server could not be reached, or refused. Check the address, its password and the recipients."


def _service(address: str) -> Any:
    from apprise import Apprise, AppriseAsset

    # Its messages quote addresses and servers' answers.
    logging.getLogger("apprise").disabled = True
    asset = AppriseAsset(app_id="Newsglass", app_desc="Newsglass", app_url="", image_url_mask="", image_url_logo="")
    return Apprise.instantiate(address, asset)
