"""Japanese words and their dictionary forms, from Sudachi."""

import re
import threading
from functools import cache, lru_cache
from typing import Any

import polars as pl

from newsglass.text.reading import Grammar, Kind, Reading, literal_reading
from newsglass.text.spelling import fold

LETTERS = "々-〇ぁ-ゖゝ-ゟァ-ヺー-ヿㇰ-ㇿ㐀-䶿一-鿿\uf900-\ufaffｦ-ﾟ\U00020000-\U0003134f"
RUN = f"[{LETTERS}][{LETTERS}\u3099\u309a\ufe00-\ufe0f\U000e0100-\U000e01ef]*"
SCRIPT = re.compile(f"[{LETTERS}]")

# Sudachi refuses more than 49,149 bytes. Real text has a punctuation mark long before this many characters.
_LONGEST_RUN = 500
_KINDS: dict[str, Kind] = {
    "名詞": "noun",
    "動詞": "verb",
    "形容詞": "adjective",
    "形状詞": "adjective",
    **dict.fromkeys(["助詞", "助動詞", "代名詞", "連体詞", "接続詞", "感動詞", "補助記号"], "stop"),
}
_SUBKINDS: dict[str, Kind] = {"固有名詞": "name", "数詞": "number", "助動詞語幹": "stop"}
_PARTS = {"名詞": "noun", "固有名詞": "name", "数詞": "numeral", "代名詞": "pronoun", "動詞": "verb"}
_PARTS |= {
    "助動詞": "auxiliary",
    "助詞": "particle",
    "副詞": "adverb",
    "接続詞": "conjunction",
    "感動詞": "interjection",
}
_PARTS |= dict.fromkeys(["形容詞", "形状詞", "連体詞"], "adjective") | dict.fromkeys(["接頭辞", "接尾辞"], "affix")
_STOP_WORDS = frozenset(
    """
    する 為る いる 居る ある 有る なる 成る できる 出来る いう 言う くる 来る いく 行く みる 見る おる やる 遣る おく
    置く しまう 仕舞う くれる 呉れる もらう 貰う くださる 下さる いただく 頂く よる 因る つく ない 無い よい 良い いい
    思う 行う 語る 述べる 話す 報じる こと 事 もの 物 ため 為 とき 時 ところ 所 よう 様 ほう 方 わけ 訳 はず 筈 うち
    ほか 他 など 等 さん 氏 たち 達 ちゃん くん 的 中 上 下 前 後 間 際 今 今回 現在 年 月 日 分 人 つ 第 約 同 御
    また 又 もう まだ さらに 更に とても すでに 既に そう こう どう より ただ まず ぜひ 是非 ちょっと すべて 全て
    そんな こんな 場合
    """.split()  # noqa: SIM905
)
_GRAMMAR = re.compile("[ぁ-ゖ]{1,2}|[ァ-ヿ]")
_ENDING = re.compile(
    "[ただてでずぬばうん]|たら|だら|たり|だり|ま(?:す|し|せ|しょう)|で(?:す|し)|な(?:い|く|かっ|けれ)|た(?:い|く|かっ)|い[るた]?|ら?れる?|さ?せる?"
)
_local = threading.local()


def segment(pieces: pl.Series) -> pl.Series:
    """For each piece, the list of its words. A piece in another script is one word."""
    joined = [_spaced(piece) if SCRIPT.match(piece) else piece for piece in pieces.to_list()]
    return pl.Series(joined, dtype=pl.String).str.extract_all("[^ ]+")


def read(form: str, word: str) -> Reading:
    morphemes = _tokenizer().tokenize(form)
    if len(morphemes) != 1:
        # Out of its sentence, a verb's stem such as 分から may fall apart.
        morphemes = _dictionary().lookup(word)
    if not len(morphemes):
        return literal_reading(form, word, "other")
    morpheme = morphemes[0]
    part, subpart = morpheme.part_of_speech()[:2]
    kind = _SUBKINDS.get(subpart) or _KINDS.get(part, "other")
    if kind == "stop":
        return literal_reading(form, word, "stop")
    term = fold(morpheme.normalized_form()) or word
    if term in _STOP_WORDS or word in _STOP_WORDS or _GRAMMAR.fullmatch(word):
        kind = "stop"
    return Reading(term, morpheme.dictionary_form(), tuple(dict.fromkeys([term, word, *_inflected(word)])), kind)


def is_ending(form: str) -> bool:
    return bool(_ENDING.fullmatch(form))


def _inflected(word: str) -> list[str]:
    """Alone, 降り reads as a noun, but in a sentence it is as often a form of 降る or 降りる."""
    entries = [] if _GRAMMAR.fullmatch(word) else _dictionary().lookup(word)
    return [fold(entry.normalized_form()) for entry in entries if entry.part_of_speech()[0] in ("動詞", "形容詞")]


def parse(text: str) -> dict[int, Grammar]:
    """The words by where they start. Only its neighbours tell a particle from the other words spelt like it."""
    parsed = {}
    for run in re.finditer(RUN, text):
        for at in range(run.start(), run.end(), _LONGEST_RUN):
            for word in _tokenizer().tokenize(text[at : min(at + _LONGEST_RUN, run.end())]):
                parsed[at + word.begin()] = _grammar(word.dictionary_form(), word.part_of_speech_id())
    return parsed


@lru_cache(100_000)
def _grammar(lemma: str, part_id: int) -> Grammar:
    part, subpart = _dictionary().pos_of(part_id)[:2]
    return Grammar(lemma, _PARTS.get(subpart) or _PARTS.get(part))


def _spaced(run: str) -> str:
    tokenizer = _tokenizer()
    # A list of morphemes prints as their surfaces between spaces, which spares a Python object for each.
    return " ".join(str(tokenizer.tokenize(run[at : at + _LONGEST_RUN])) for at in range(0, len(run), _LONGEST_RUN))


def _tokenizer() -> Any:
    """This thread's tokenizer, since one cannot be shared. Short units cut a word alike in a query and in a text."""
    if not hasattr(_local, "tokenizer"):
        _local.tokenizer = _dictionary().tokenizer(mode="A")
    return _local.tokenizer


@cache
def _dictionary() -> Any:
    from sudachipy import Dictionary

    return Dictionary(dict="small")
