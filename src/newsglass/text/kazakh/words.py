"""Kazakh lemmas, grammar and stop words."""

import re
from functools import lru_cache

from newsglass.text.kazakh.cuts import Cut
from newsglass.text.kazakh.model import shipped_model
from newsglass.text.reading import Grammar, Kind, Reading, literal_reading

SCRIPT = re.compile("[\u0400-\u04ff]")

_PLAUSIBLE, _POSSIBLE = 0.08, 0.005
_FUNCTION_WORDS = frozenset(
    """
    және мен бен пен да де та те ма ме ба бе па пе ше ал әрі бірақ алайда немесе не я әлде яғни егер себебі өйткені
    сондықтан дегенмен сондай ақ ау ай ғой қой ғана қана тек тағы тіпті әрине иә жоқ бар емес еді екен едім едік эх
    үшін туралы жөнінде жайлы жайында бойынша арқылы дейін шейін кейін соң бері бұрын сайын қарай қатар бірге сияқты
    секілді тәрізді сәйкес орай байланысты қатысты қарсы қарағанда қарамастан бойы астам аса ең өте әлі енді қазір қайта
    бүгін кеше ертең биыл былтыр мұнда онда сонда осында содан одан бұдан мұндай осындай ондай бұндай осылай осылайша
    солай былай қалай қандай қашан қайда қай қанша неше неге кім нені ненің әр әрбір бірі бірін бірінің біреу бірнеше
    бірқатар кейбір барлық барлығы бәрі бәрін барша бүкіл ешкім ештеңе ешқандай ешқашан еш керек қажет тиіс мүмкін
    ол олар оның оны оған онымен олардың оларды оларға олармен олардан оларда бұл бұлар бұған мұның мұны бұның бұны
    осы осыған осының осыны осыдан сол соған соны соның сонымен мына сонау менің мені маған менде менен сен сенің сені
    саған біз біздің бізді бізге бізде бізден сіз сіздің сізді сізге сіздер сіздердің сіздерге
    ның нің дың дің тың тің ға ге қа ке на ны ні ды ді ты ті нда нде дан ден тан тен нан нен дағы дегі тағы тегі шы ші
    сы сі ы і ын ін ына іне ында інде ының інің
    """.split()  # noqa: SIM905
)
# Auxiliary and reporting verbs, words of place and time that serve as postpositions, and the calendar.
_FILLER = frozenset(
    """
    болу ету деу еу алу беру келу бару кету қалу қою отыру тұру жүру жату шығу өту түсу жасау қылу көру білу жіберу табу
    айту атау хабарлау мәлімдеу жазу жету бастау қосу салу
    ая аяс жатыр дейінгі кейінгі соңғы келі
    өз іш ара арасы үст аст алд арт барыс кез кезде уақыт рет бойынша сондай жыл жылғы ай күн апта сағат қазіргі басқа
    көп жалпы бір екі үш төрт бес алты жеті сегіз тоғыз он жүз мың млн млрд миллион миллиард бірінші екінші пайыз
    қаңтар ақпан наурыз сәуір мамыр маусым шілде тамыз қыркүйек қазан қараша желтоқсан
    дүйсенбі сейсенбі сәрсенбі бейсенбі жұма сенбі жексенбі
    """.split()  # noqa: SIM905
)
_ADJECTIVE = re.compile(".{3,}(?:с[ыі]з|[ғқ]ы|[гк]і|(?:ика|ия|тар|ар|[иі])лық)")
_CASES = ("genitive", "dative", "accusative", "locative", "ablative", "instrumental")
_INFINITIVE_ENDS = {"й": "ю", "ы": "у", "і": "у", "и": "ию", "п": "бу", "қ": "ғу", "к": "гу"}


def read(form: str, word: str) -> Reading:
    if _is_function_word(form, word):
        return literal_reading(form, word, "stop")
    ranked = _ranked(word, not form.islower())
    best = ranked[0][1]
    term = _headword(best)
    # Where a new name ends and its case begins is a guess, so a search tries more of the ways to cut it.
    least = _PLAUSIBLE if shipped_model().knows(best) else _POSSIBLE
    keys = tuple(dict.fromkeys([term, *(_headword(cut) for chance, cut in ranked if chance >= least), word]))
    kind: Kind = "stop" if term in _FILLER or (term in _FUNCTION_WORDS and form.islower()) else _kind(form, best)
    return Reading(term, _with_capitals(term, form) if kind == "name" else term, keys, kind)


def grammar(form: str, word: str) -> Grammar:
    """A verb's lemma is its bare stem here, as in treebanks, while `read` gives the headword of dictionaries."""
    if _is_function_word(form, word):
        return Grammar(word)
    cut = _ranked(word, not form.islower())[0][1]
    part = "verb" if cut.part == "verb" else _kind(form, cut)
    case = next((name for name in reversed(cut.chain) if name in _CASES), None)
    number = "plural" if "plural" in cut.chain else None
    if part in ("noun", "name"):
        case, number = case or "nominative", number or "singular"
    return Grammar(_with_capitals(cut.stem, form) if part == "name" else cut.stem, part, None, number, case)


# A form's grammar is asked for right after its reading.
@lru_cache(1)
def _ranked(word: str, capitalised: bool) -> list[tuple[float, Cut]]:
    return shipped_model().rank(word, capitalised)


def _is_function_word(form: str, word: str) -> bool:
    return len(word) == 1 or (word in _FUNCTION_WORDS and form != "Қатар")


def _headword(cut: Cut) -> str:
    """A noun's stem, or a verb's infinitive, which keeps жазу, "to write", apart from жаз, "summer"."""
    if cut.part == "noun":
        return cut.stem
    return cut.stem[:-1] + _INFINITIVE_ENDS.get(cut.stem[-1], f"{cut.stem[-1]}у")


def _kind(form: str, cut: Cut) -> Kind:
    if cut.part == "verb":
        return "noun" if "infinitive" in cut.chain else "verb"
    if not form.islower() and shipped_model().may_be_name(cut.stem):
        return "name"
    return (
        "adjective"
        if not cut.chain and (_ADJECTIVE.fullmatch(cut.stem) or shipped_model().is_adjective(cut.stem))
        else "noun"
    )


def _with_capitals(lemma: str, form: str) -> str:
    return lemma.upper() if form[: len(lemma)].isupper() else lemma.capitalize()
