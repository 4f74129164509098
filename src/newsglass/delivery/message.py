"""What is sent."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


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
