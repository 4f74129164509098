"""Sentences in Japanese and Chinese, where no space follows a mark and a quotation keeps its own marks inside."""

import re
from collections.abc import Iterator

from newsglass.text.sentences.lines import Span

_SCRIPT = re.compile("[、。ぁ-ヿ一-鿿｡-ﾟ]")
_PAIRS = dict(zip("「『（(【《〈“［｢", "」』））】》〉”］｣", strict=True))
_BRACKET = re.compile("[「『（(【《〈“［｢」』）)】》〉”］｣]")
# Brackets further apart than this were never meant as a pair.
_LONGEST_QUOTATION = 400
_CLOSERS = r"(?: ?[」』）)】》〉”］｣]| ?\"(?= ))*+"
_NOUN = "[一-鿿ァ-ヺA-Za-z0-9０-９Ａ-Ｚ]"
_OPENER = (
    "(?:また|さらに|しかし|そして|なお|ただし?|一方|ちなみに|つまり|ところが|すると|もちろん|まず)、"
    "|そんな|[こそ]の|[こそ]れ[はがをでにもら]|こう[しい]|こちら|ここ[でか]|そこで"
)
_END = re.compile(
    "(?=[。｡！？!?．.♪☆★」』）)】｜|-])(?:"
    rf"(?P<mark>(?:[。｡！？]|[!?](?<![!-~].)|[．.♪☆★](?<=[ぁ-ゖ」）].)(?![\d.．]))(?: ?[。｡！？!?♪☆★])*+){_CLOSERS}"
    # Without a mark: speech that ends in a verb, an aside before a conjunction, a page title with its site.
    rf"|(?P<speech>」(?<=[るただすいうねよんなかわ…].))(?=\s?(?:{_NOUN}|{_OPENER}|[【◆■●]))"
    rf"|[」』）)】](?=\s?(?:{_OPENER}))"
    r"|(?:｜|[-|] )[^\s、。｜]{2,12}?(?:ニュース|デジタル|電子版|オンライン)(?![\s、。）)」』のはがをにでとも])"
    r")(?P<gap>\s*+)"
)
_PARTICLE = re.compile(
    "[を、，,ぁぃぅぇぉ〜ー的]|って|など|な[一-鿿ァ-ヿ]|の[^ちど]|が[^、っん]|[(（]笑"
    "|と(?!ころ|いうの|いうこと|いうわけ|は[い言]え|にかく|ても|[くきりんこども])"
)
_AFTER_SPEECH = re.compile(f"{_NOUN}|{_OPENER}|[【◆■●]")
_SHORTEST_SPEECH = 12


def is_unspaced(sample: str) -> bool:
    return not sample.isascii() and len(_SCRIPT.findall(sample)) > sample.count(" ")


def cuts(text: str, start: int, end: int) -> Iterator[Span]:
    """The end of each sentence in one line but the last, with the start of the next."""
    quotations = _quotations(text, start, end)
    for found in _END.finditer(text, start, end):
        at, stop, resume = found.start(), found.start("gap"), found.end()
        while quotations and quotations[-1][1] <= at:
            quotations.pop()
        if resume == end or _goes_on(text, found):
            continue
        if quotations and quotations[-1][0] < at and not _ends_quotation(text, found, start, quotations[-1]):
            continue
        start = resume
        yield stop, resume


def _goes_on(text: str, found: re.Match[str]) -> bool:
    """A particle ties what came before it into the sentence, as in "本当？と聞いた"."""
    if found[0].rstrip()[-1] == "。":
        return text.endswith("モーニング娘", 0, found.start())
    return bool(_PARTICLE.match(text, found.end()))


def _ends_quotation(text: str, found: re.Match[str], start: int, quotation: Span) -> bool:
    """Whether a sentence ends with the quotation, rather than inside it or further on."""
    opening, closing = quotation
    if closing > found.start("gap"):
        return False
    if not (found["mark"] or found["speech"]):
        return closing - start >= _SHORTEST_SPEECH
    is_speech = opening == start or (text[opening] == "「" and closing - opening >= _SHORTEST_SPEECH)
    if found["speech"]:
        return is_speech and closing - opening >= _SHORTEST_SPEECH
    return is_speech and bool(_AFTER_SPEECH.match(text, found.end()))


def _quotations(text: str, start: int, end: int) -> list[Span]:
    """The outermost pairs of brackets, the last first."""
    opened: dict[str, list[int]] = {closer: [] for closer in _PAIRS.values()}
    pairs: list[Span] = []
    for found in _BRACKET.finditer(text, start, end):
        if closer := _PAIRS.get(found[0]):
            opened[closer].append(found.start())
        elif (waiting := opened[found[0].replace(")", "）")]) and found.end() - waiting[-1] <= _LONGEST_QUOTATION:
            opening = waiting.pop()
            while pairs and pairs[-1][0] > opening:
                pairs.pop()
            pairs.append((opening, found.end()))
    return pairs[::-1]
