"""Decides. A process keeps one judge for each corpus, so that a cached decision touches no store."""

import atexit
import threading
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING

from newsglass.errors import InputError, NewsglassError
from newsglass.policies.addresses import read_target
from newsglass.policies.decision import Decision
from newsglass.policies.log import LogWriter
from newsglass.policies.rules import ACTIONS, Group, Rules
from newsglass.store.corpus import Corpus
from newsglass.store.records import models
from newsglass.store.records.classifiers import find_card

if TYPE_CHECKING:
    from newsglass.pipeline.classifying.predicting import Classifier
    from newsglass.policies.findings import Finding, Findings

# How long an edit in another process may go unnoticed.
_STALE_SECONDS = 1
_SUBJECTS = {"html": "The page", "page": "The page", "site": "The site’s front page"}


@dataclass(frozen=True)
class Question:
    url: str | None = None
    html: str | bytes | None = None
    method: str = "GET"
    group: str | None = None
    user: str | None = None
    client: str | None = None


@dataclass(frozen=True)
class InForce:
    revision: str | None
    rules: Rules
    classifier: "Classifier | None" = None
    # Why the classifier cannot be loaded. The lists still work.
    problem: str = ""


class Judge:
    def __init__(self, corpus: Corpus) -> None:
        self.log = LogWriter(corpus)
        self._corpus = corpus
        self._findings: Findings | None = None
        self._in_force: InForce | None = None
        self._checked_until, self._checking = 0.0, threading.Lock()

    def close(self) -> None:
        atexit.unregister(self.close)
        _judges.pop(self._corpus, None)
        self.log.flush()
        if self._findings:
            self._findings.close()

    def notice_edit(self) -> None:
        with self._checking:
            self._checked_until = 0

    def in_force(self) -> InForce:
        with self._checking:
            if not self._in_force or time.monotonic() >= self._checked_until:
                corpus_id, last = self._corpus.id, self._in_force
                stored = models.Policy.objects.filter(corpus_id=corpus_id).values_list("revision", "classifier")
                revision, classifier = stored.first() or (None, None)
                rules = last.rules if last and last.revision == revision else Rules(corpus_id)
                try:
                    self._in_force = InForce(revision, rules, self._load(classifier) if classifier else None)
                except NewsglassError as error:
                    self._in_force = InForce(revision, rules, problem=str(error))
                self._checked_until = time.monotonic() + _STALE_SECONDS
            return self._in_force

    def _load(self, classifier: int) -> "Classifier":
        from newsglass.pipeline.classifying.predicting import Classifier
        from newsglass.policies.findings import Findings

        self._findings = self._findings or Findings(self._corpus.home.settings)
        return Classifier(self._corpus, find_card(self._corpus, classifier))

    def decide(self, asked: Question, policy: InForce) -> Decision:
        """Reads no store, so any number of threads may wait in it for their pages."""
        if not asked.url and asked.html is None:
            raise InputError("Give an address or the HTML of a page.")
        rules, method = policy.rules, asked.method.upper()
        group = rules.group_of(asked.group, asked.user, asked.client)
        target = read_target(asked.url) if asked.url else None
        if target and method == "CONNECT":
            target = read_target(target.front_page)
        url = target.url if target else ""
        answer = partial(
            Decision, datetime.now(UTC), url=url, method=method, group=group.name, user=asked.user, client=asked.client
        )
        if target and (listed := rules.listed(group, target)):
            return answer(listed[0], "list", listed[1])
        if policy.problem:
            raise NewsglassError(policy.problem)
        if not (policy.classifier and self._findings):
            return answer(rules.for_case(group, "unknown"), "unknown", "The policy has no classifier.")
        if target and asked.html is None:
            # Any other request may change something, so its address is left alone.
            judged = "page" if method in ("GET", "HEAD") else "site"
            finding, cached = self._findings.of_url(url if judged == "page" else target.front_page, policy.classifier)
        else:
            judged, (finding, cached) = "html", self._findings.of_html(asked.html or "", policy.classifier)
        answer = partial(answer, judged=judged, cached=cached)
        # A redirect can only make the answer stricter: whoever wants to be let in could otherwise point anywhere.
        listed = rules.listed(group, finding.redirected) if finding.redirected else None
        action, reason, label, confidence = _verdict(rules, group, finding, _SUBJECTS[judged])
        if listed and ACTIONS.index(listed[0]) > ACTIONS.index(action):
            return answer(listed[0], "list", f"It redirects, and {listed[1]}")
        return answer(action, finding.case, reason, label=label, confidence=confidence)


def _verdict(rules: Rules, group: Group, finding: "Finding", subject: str) -> tuple[str, str, str | None, float | None]:
    if finding.case == "class":
        label, confidence = max(finding.classes, key=lambda found: ACTIONS.index(rules.for_class(group, found[0])))
        return rules.for_class(group, label), f"{subject} is classed as {label} ({confidence:.0%}).", label, confidence
    reasons = {
        "unknown": "fits no class well enough.",
        "files": "is a file, not HTML.",
        "unreachable": f"could not be read. {finding.problem}",
    }
    return rules.for_case(group, finding.case), f"{subject} {reasons[finding.case]}", None, None


_judges: dict[Corpus, Judge] = {}
_appointing = threading.Lock()


def judge_of(corpus: Corpus) -> Judge:
    corpus.home.ensure_open()
    with _appointing:
        if corpus not in _judges:
            _judges[corpus] = judge = Judge(corpus)
            corpus.home.closing.callback(judge.close)
            atexit.register(judge.close)
        return _judges[corpus]
