"""German lemmas and stop words."""

from newsglass.text.lemma_lists import is_listed, look_up, read_function_word
from newsglass.text.reading import Reading, literal_reading

_FUNCTION_WORDS = frozenset(
    """
    ab aber alle allem allen aller allerdings alles als also am an andere anderem anderen anderer anderes auch auf aus
    ausser bei beide beiden beim bereits bin bis bisher bist bzw da dabei dadurch dafür dagegen daher damals damit
    danach dann daran darauf darin darüber darum das dass davon dazu dein deine dem demnach den denen denn dennoch der
    deren derzeit des deshalb dessen dich die dies diese diesem diesen dieser dieses dir doch dort du durch eben eher
    ein eine einem einen einer eines einige einigen einmal er erst es etwa etwas euch fast für ganz gar gegen
    gegenüber gehabt gewesen geworden hab habe haben hast hat hatte hatten hätte hätten hier hinter ich ihm ihn ihnen
    ihr ihre ihrem ihren ihrer ihres im immer in indem ins ist ja je jede jedem jeden jeder jedes jedoch jene jenen
    jener jetzt kaum kein keine keinem keinen keiner laut man mehr mehrere mein meine meinem meiner mich mir mit nach
    nachdem neben nein nicht nichts nie noch nun nur ob obwohl oder oft ohne rund schon sehr sei seid seien sein seine
    seinem seinen seiner seines seit selbst sich sie sind so sogar solche solchen sondern sowie trotz über um und uns
    unser unsere unserem unseren unserer unter viel viele vielen vom von vor während war waren wäre wären warum was
    weder wegen weil weiter welche welchem welchen welcher welches wenn wer werde werden wie wieder wir wird wo wohl
    worden wurde wurden würde würden zu zudem zuletzt zum zunächst zur zuvor zwar zwischen zwei drei vier fünf sechs
    sieben acht neun zehn the of and to for with
    """.split()  # noqa: SIM905
)
_FILLER = frozenset(
    """
    sagen erklären berichten mitteilen betonen heissen geben gehen kommen machen lassen stehen sehen bleiben liegen
    können müssen sollen wollen dürfen mögen jahr monat woche tag uhr heute gestern vergangen prozent
    montag dienstag mittwoch donnerstag freitag samstag sonntag
    januar jänner februar märz april mai juni juli august september oktober november dezember
    """.split()  # noqa: SIM905
)


def read(form: str, word: str) -> Reading:
    if len(word) == 1:
        return literal_reading(form, word, "stop")
    if word in _FUNCTION_WORDS:
        return read_function_word(form, word, "de")
    term, lemma, keys, kind = look_up(form, word, "de")
    if term in _FILLER:
        kind = "stop"
    elif kind == "name" and not form.isupper() and is_listed(lemma, "de"):
        kind = "noun"
    return Reading(term, lemma, keys, kind)
