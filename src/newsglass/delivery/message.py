"""What is sent."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

# Telegram refuses more than 4,096 characters, with the title and the link.
_CHAT_CHARACTERS = 3300


@dataclass(frozen=True)
class Message:
    title: str
    text: str
    # What an e-mail shows in place of the text.
    html: str = ""
    # Further fields for a webhook.
    data: Mapping[str, Any] = field(default_factory=dict)
    # File name → content.
    attachments: Mapping[str, bytes] = field(default_factory=dict)


def fitted(text: str) -> str:
    """As many of its lines as a chat takes."""
    return text if len(text) <= _CHAT_CHARACTERS else text[:_CHAT_CHARACTERS].rpartition("\n")[0] + "\n…"
