"""What each language does to the name of a place, and which words around one show that it is something else."""

from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from newsglass.places.keys import Keys, name_keys, spelled

_NOTHING = r"[^\s\S]"
# «Самое» is no case of Самоа.
_INDECLINABLE = "[оу]а $"
# Texts in other scripts quote these too.
_ENGLISH_WORDS = """
White House, Pentagon, New Deal, Air, Amazon, Earth, Mars, Venus, Bank, Republic, Island, Pole, Gulf, North, South,
East, West, Northern, Southern, Eastern, Western, Central, Harvard, Yale, Cornell, Hopkins, Brookings, McDonald
"""


@dataclass(frozen=True)
class Language:
    # Countries that its news is mostly about, with how much more than their size suggests.
    countries: dict[str, float] = field(default_factory=dict)
    # "endings>bases": the last word of a name with one of the endings may be a name with one of the bases. 0 is none.
    inflections: str = ""
    # The rest are patterns of single tokens. Words in lower case that can begin a name:
    lower_case: str = _NOTHING
    # Words after and before a name that make it a street or a newspaper:
    namesake_after: str = _NOTHING
    namesake_before: str = _NOTHING
    # Words after an adjective with which it is the name of another place:
    division: str = _NOTHING
    # Words before a name that show it to be a place:
    locative: str = _NOTHING
    # Words after a name that do the same:
    locative_after: str = _NOTHING
    # Endings of a case in which people and bodies are seldom named:
    locative_case: str = _NOTHING
    # Words for a country's citizens, where these are nouns of their own:
    citizens: str = _NOTHING
    # Whether a place keeps its own name within an organisation's, as in "Paris Police Department".
    nests: bool = False
    # The words that then show even a small one to be meant. Others make it a namesake: "Dakota Access".
    bodies: str = r"[\s\S]"
    # Whether a name in the locative may only describe the next word, as in "in White House meetings".
    has_attributes: bool = False
    # Names, between commas, that nearly always mean something else, whatever the tagger thinks.
    misleading: str = ""

    @cached_property
    def misleading_keys(self) -> Keys:
        return name_keys(pl.Series([name.strip() for name in self.misleading.split(",")]))[0]

    def bases(self, words: pl.Series) -> pl.DataFrame:
        """`word`, a position among the spelled words, with each `base` that it may be a form of, itself included."""
        table = words.alias("base").to_frame().with_row_index("word")
        found = [table.with_columns(inflected=False)]
        for (length,), rules in self._rules.group_by(pl.col("ending").str.len_chars()):
            cut = table.with_columns(stem=pl.col("base").str.head(-length), ending=pl.col("base").str.tail(length))
            matched = cut.filter(pl.col("stem").str.len_chars() >= 2).join(rules, on="ending")
            guessed = matched.select("word", base=pl.col("stem") + pl.col("original"), inflected=True)
            found.append(guessed.filter(~pl.col("base").str.contains(_INDECLINABLE)))
        return pl.concat(found)

    @cached_property
    def _rules(self) -> pl.DataFrame:
        rules = [[side.split(",") for side in rule.split(">")] for rule in self.inflections.split()]
        pairs = [(ending, base) for endings, bases in rules for ending in endings for base in bases]
        table = pl.DataFrame(pairs, dict.fromkeys(["ending", "original"], pl.String), orient="row")
        return pl.DataFrame([spelled(column).str.replace("0", "") for column in table])


_RUSSIAN = Language(
    {"RU": 10, "UA": 4, "BY": 4, "KZ": 4},
    """
    а>0,о я>ь,й,е у>а,0,о ю>я,ь,й,е е>а,я,0,ь,й,о ы>а и>а,я,ь ии>ий,ие ой,ою>а ей>я,а ом>0,о ем>ь,й,е,0 ью>ь
    ах,ам,ами>ы,и,а ях,ям,ями>и 0>ы ов>ы,а ок,ек>ки ка,ке,ку,ком>ок,ек рла,рле,рлу,рлом>рел пта,пте,пту,птом>пет
    ого,ому,ом,ым,его,ему,ем,им>ый,ий,ой,ое ой,ую>ая ых,ым,ыми>ые их,им,ими>ие
    кая,кую,кой,кое,кие,ких,кими>кий ная,ную,ной,ное,ные,ных,ными>ный
    ца,цу,це,цем,цом,цы,цев,цам,цами,цах>ец йца,йцу,йцем,йцы,йцев,йцам,йцами,йцах>ец ьца,ьцы,ьцев,ьцам,ьцами>ец
    чи,чей,чам,чами,чах>ч не,н,нам,нами,нах>нин
    """,
    "(?:[сц]к|вн|ян|чан|жан|вич|[^и]ц|нец|жец)[а-я]{0,3}$|^(?:нью|санкт|област[ьи]|штат.?|сектор.?)$",
    r"(?i)^(?:улиц|проспект|шоссе|переул|набережн|бульвар|площад|вокзал|мост(?:а|у|е|ом)?$|проезд|дорог|ворот|алле"
    r"|крепост|собор|двор(?:ец|ц))",
    r"(?i)^(?:улиц|ул$|проспект|переул|бульвар|площад|имени$|метро$)",
    r"^(?:район|област|кра[йяею]|округ|губерни|мор[еяю]|залив)",
    r"(?i)^(?:город|сел[оае]|пос[её]л(?:ок|к)|деревн|аул|штат|провинци)[а-я]{0,2}$",
    citizens="^к?(?:[^к]|[^сц]к)*$",
    misleading="Пара, Луна, Лун, Северный, Южный, Западный, Восточный, Центральный, Фонтанка, Эбола, Белый дом, Тори,"
    + _ENGLISH_WORDS,
)
_KAZAKH = Language(
    {"KZ": 30, "RU": 2},
    """
    да,де,та,те,нда,нде,дан,ден,тан,тен,нан,нен,ға,ге,қа,ке,на,не,ның,нің,дың,дің,тың,тің,ны,ні,ды,ді,ты,ті,н>0
    мен,бен,пен,дағы,дегі,тағы,тегі,ндағы,ндегі,лық,лік,дық,дік,тық,тік,тар,тер,тарға,тардың>0
    дар,дер,лар,лер,дардың,дердің,лардың,лердің,тердің,тармен,термен,тарды,терді,терге>0
    """,
    "[лдт][ыі][қк]|^(?:неміс|жапон|француз|түрік|грек|швед|поляк|чех|корей|үнді|ауған|испан|итальян|норвег|украин)",
    "^(?:көше|даңғыл)",
    division="^(?:аудан|облыс)",
    locative_after="^(?:қаласы|штаты|аралы|ауылы|кенті|провинциясы|графтығы|өңірі|аймағы)",
    locative_case="[дт](?:[ае]|ағы|егі)$",
    misleading="Ақ үй, Эбола, Ақан, Тори," + _ENGLISH_WORDS,
)
_GERMAN = Language(
    {"DE": 10, "AT": 10, "CH": 10},
    "s,er,ern>0 sche,schen,scher,sches,schem>sch ern,erin>er iten>ite ssen>sse osen>ose",
    "sch(?:e[mnrs]?)?$",
    "^(?:Straße|Strasse|Str|Platz|Allee|Gasse|Weg|Zeitung|Allgemeinen?|Times|Post|Nachrichten|Kurier)$",
    locative="^(?:in|aus|nach)$",
    misleading="""
    Essen, Siegen, Halle, Haus, Favoriten, Nord, Süd, Ost, West, Norden, Süden, Osten, Westen, Weißes Haus, Amazon
    """,
)
_ENGLISH = Language(
    {"US": 6, "GB": 4, "CA": 4, "AU": 4, "IE": 4, "NZ": 4},
    "s>0",
    namesake_after=(
        r"(?i)^(?:street|st|road|rd|avenue|ave|boulevard|blvd|lane|parkway|pike|turnpike)$"
        r"|(?-i)^(?:Drive|Way|Square|Times|Post|Journal|Herald|Tribune|Globe|Gazette|Examiner|Chronicle|Today)$"
    ),
    namesake_before="^(?:Mr|Mrs|Ms|Dr|Sen|Rep|Gov|Sgt|Lt|Rev|President|Mayor|Judge|Sheriff|Chief|Hurricane|USS)$",
    locative="^(?:in|near)$",
    nests=True,
    bodies=(
        r"(?i)^(?:police|fire|sheriff|city|town|township|village|borough|county|parish|state|municipal|area|regional"
        r"|metro\w*|public|community|central|north|south|east|west|high|middle|junior|elementary|schools?|academy"
        r"|college|university|tech\w*|hospital|medical|health|memorial|general|district|circuit|superior|courts?"
        r"|council|board|chamber|library|museum|airport|international|zoo|parks?|water|housing|chapter|office|bank)$"
    ),
    has_attributes=True,
    misleading="""
    Atlantic, Pacific, Levant, Duma, Holyrood, Garda, Xinhua, TASS, Old City, National Park, West Coast, South East,
    """
    + _ENGLISH_WORDS,
)
_JAPANESE = Language(
    {"JP": 10},
    namesake_after="^(?:通り|新聞|タイムズ)$",
    locative_after="^(?:市|州|県|島|市内|近郊|郊外)$",
    misleading="メイン, セントラル, マスカット, アラブ, 開封, 全州, 東部地域, ホワイトハウス," + _ENGLISH_WORDS,
)
_LANGUAGES = {"ru": _RUSSIAN, "kk": _KAZAKH, "de": _GERMAN, "en": _ENGLISH, "ja": _JAPANESE}
LANGUAGES = tuple(_LANGUAGES)


def language_of(code: str | None) -> Language:
    return _LANGUAGES.get(code or "", Language())
