"""Abbreviations, less their last dot, by what may follow them. One in small letters may also take a capital."""


def _spellings(words: str) -> frozenset[str]:
    return frozenset(spelling for word in words.split() for spelling in (word, word[0].upper() + word[1:]))


# These lead into the next word, as "Mr." does.
BEFORE_NAMES = _spellings(
    """
    mr mrs Ms Mx Messrs Mme Mlle dr Drs prof Profs Rev Fr Hon Gov Govs Sen Sens Rep Reps Gen Lt Col Maj Capt Cpt Sgt Cpl
    Pvt Pfc Spc Adm Cmdr Brig Det Insp Supt Pres Atty Asst Assoc Amb Mt Ft Ste MR MRS DR vs v e.g i.e cf viz approx Sra
    bzw vgl ggf sog sogen inkl exkl zzgl evtl bspw insb ehem geb Dipl Ing Hr z.B d.h v.a i.d.R z.T lt resp ca
    ул просп пр-т пер наб пос пгт дер оз св проф акад доц тов гр ген зам зав нач реж ср напр англ лат греч фр нем итал
    исп яп укр каз польск букв т.е т.к т.н т.ч и.о Дж Вл мкр мкрн қаз ағылш
    """
)
# These do too, but each is also a word, a unit or the end of a name: "Main St.", "доволен им.", "100 р.".
OFTEN_BEFORE_NAMES = _spellings("St Mag u.a им ст пл г о р с п д м")
# These lead into a number, and are otherwise words like any other.
BEFORE_NUMBERS = _spellings(
    """
    no nos nr n° nº pp pg vol vols fig figs art sec sect ch chap para op eq ex ref tel ext est prop apt rm ver rd
    Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Okt Dez abs abb tab kap bd max min anm
    кв корп стр рис табл гл пп подп абз тел ок род ум вып каб оф эт изд мин макс янв фев апр авг сент окт нояб дек
    """
)
# These close a phrase, and so a sentence too whenever a capital follows.
CLOSING = _spellings("etc usw т.д т.п др пр т.б т.с.с руб коп долл дол грн тг чел шт экз проц у.е л.с н.э гг вв жж ғғ")
# These may stand anywhere.
OTHERS = _spellings(
    """
    inc corp co cos ltd bros jr sr esq st ave blvd hwy dept univ assn govt al ed eds lb lbs oz hrs mins yrs sq
    Ala Ariz Calif Colo Conn Fla Ga Kan Ky Md Mich Minn Neb Nev Okla Tenn Va Vt Wis Wyo Ill Ind Ore Pa La Del Ark Mo
    Mio Mrd Mill str Jh Jhd Chr Std ff hrsg Aufl kath ev engl frz lat ital griech russ österr dt med phil rer nat jur
    gem allg bzgl urspr eigtl ebd Tsd Sek Pkt hl jun Ph.D
    тыс млн млрд трлн куб км см мм кг сек мес обл респ авт прим ред изм соч сб ауд
    """
)
ALL = BEFORE_NAMES | OFTEN_BEFORE_NAMES | BEFORE_NUMBERS | CLOSING | OTHERS
