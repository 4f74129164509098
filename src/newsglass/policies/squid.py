"""Answers Squid's external ACL look-ups. `squid_setup` has the configuration that sends them."""

import html
import logging
import threading
import time
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import BinaryIO
from urllib.parse import quote, unquote

from newsglass.errors import NewsglassError
from newsglass.policies.addresses import read_target
from newsglass.policies.decision import Decision
from newsglass.policies.judge import InForce, Judge, Question
from newsglass.policies.squid_setup import CONCURRENCY

_WARNING_SECONDS = 600
_ACCEPTED_SECONDS = 3_600
_REMEMBERED = 100_000
_WARM_UP = "<html lang=en><title>The weather</title><p>It rained in the town all day, and the river has risen.</p>"

logger = logging.getLogger(__name__)


class Warnings:
    """Asking again for the page of a warning accepts it, and then that site and class pass for an hour."""

    def __init__(self) -> None:
        self._until: OrderedDict[tuple[object, ...], float] = OrderedDict()
        self._lock = threading.Lock()

    def accepted(self, decision: Decision) -> bool:
        person, now = (decision.user, decision.client), time.monotonic()
        page, site = (person, decision.url), (person, read_target(decision.url).host, decision.basis, decision.label)
        with self._lock:
            if self._until.get(site, 0) > now:
                return True
            is_second = self._until.pop(page, 0) > now
            key, seconds = (site, _ACCEPTED_SECONDS) if is_second else (page, _WARNING_SECONDS)
            self._until[key] = now + seconds
            self._until.move_to_end(key)
            if len(self._until) > _REMEMBERED:
                self._until.popitem(last=False)
            return is_second


class SquidHelper:
    """A question is `[CHANNEL] METHOD URL [USER [CLIENT [ACCEPT [GROUP]]]]`, percent-encoded, `-` if unknown."""

    def __init__(self, judge: Judge, answers: BinaryIO) -> None:
        self._judge, self._answers = judge, answers
        self._warnings, self._writing = Warnings(), threading.Lock()

    def serve(self, questions: BinaryIO) -> None:
        policy = self._judge.in_force()
        # Or the first user would wait for the models to load.
        if policy.classifier:
            self._judge.decide(Question(html=_WARM_UP), policy)
        with ThreadPoolExecutor(CONCURRENCY, "squid") as pool:
            for line in questions:
                words = line.decode(errors="replace").split()
                try:
                    policy = self._judge.in_force()
                except Exception as error:
                    logger.error("The policy could not be read again, so the last one holds: %s", error)
                if words and words[0].isdecimal():
                    pool.submit(self._answer, words[:1], words[1:], policy)
                else:
                    # Without channels, answers must keep their order.
                    self._answer([], words, policy)
        self._judge.log.flush()

    def _answer(self, channel: list[str], words: list[str], policy: InForce) -> None:
        try:
            answer = self._verdict(words, policy)
        except NewsglassError as error:
            answer = _refusal(f"Access is denied. {error}")
        except Exception:
            logger.exception("A page could not be judged")
            answer = _refusal("Access is denied, because the page could not be judged. Tell the administrator.")
        with self._writing:
            self._answers.write(f"{' '.join([*channel, answer])}\n".encode())
            self._answers.flush()

    def _verdict(self, words: list[str], policy: InForce) -> str:
        if not 2 <= len(words) <= 6:
            return f"BH message={quote('Expected METHOD URL USER CLIENT ACCEPT GROUP. See policy squid-config.')}"
        values = [None if word == "-" else unquote(word) for word in words]
        method, url, user, client, accept, group = values + [None] * (6 - len(values))
        decision = self._judge.decide(Question(url, None, method or "GET", group, user, client), policy)
        stopped = decision.action == "deny"
        if decision.action == "warn":
            # In a tunnel or an image nobody would see the warning, and in place of a sent form it would lose the form.
            is_seen = decision.method == "GET" and "text/html" in (accept or "")
            stopped = is_seen and not self._warnings.accepted(decision)
            outcome = "Warned." if stopped else "The warning was accepted." if is_seen else "Passed without a warning."
            self._judge.log.add(replace(decision, reason=f"{decision.reason} {outcome}"))
        else:
            self._judge.log.add(decision)
        note = f"log={quote(f'{decision.action}:{decision.label or decision.basis}', safe=':')}"
        if not stopped:
            return f"OK {note}"
        if decision.action == "deny":
            return f"{_refusal(f'Access is denied. {decision.reason}')} {note}"
        return f"{_refusal(f'Warning. {decision.reason} To open it anyway, load the page again.')} {note}"


def _refusal(message: str) -> str:
    """Squid puts the message into its page as it is. Its own escaping would garble all but ASCII."""
    return f"ERR message={quote(html.escape(message[:500]).encode('ascii', 'xmlcharrefreplace'), safe='')}"
