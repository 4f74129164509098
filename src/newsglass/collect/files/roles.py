"""The parts that a column can play, and the headers that name them."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

# Within a role, an earlier name wins over a later one. Names are written as `plain_name` gives them.
_NAMES = {
    "id": "externalid id articleid docid documentid newsid postid storyid storiesid guid uuid идентификатор ид",
    "title": """title headline articletitle newstitle posttitle webtitle titles headlines heading head header
        заголовок заголовки заголовокновости заголовокстатьи название названиестатьи
        тақырып тақырыбы атауы titel überschrift ueberschrift schlagzeile タイトル 見出し 題名 表題 記事タイトル""",
    "text": """text fulltext maintext articletext bodytext newstext storytext posttext plaintext contenttext textcontent
        body articlebody content articlecontent postcontent texts contents article
        текст полныйтекст текстновости текстстатьи текстпубликации текстсообщения тексты содержание статья
        мәтін мәтіні мазмұны volltext artikeltext inhalt 本文 記事本文 テキスト 内容""",
    "url": """url articleurl newsurl storyurl posturl weburl canonicalurl link articlelink permalink articlesourcelink
        sourceurl sourcelink urls links href uri linktoarticle weblink
        ссылка ссылки ссылканастатью ссылканапубликацию ссылканановость ссылканаисточник сілтеме リンク 記事url""",
    "source": """source sourcename medianame outlet publication publicationname publisher newspaper sourcedomain
        newssource newsoutlet mediaoutlet mediasource outletname publishername newspapername nameofsource nameofoutlet
        sitename site domain website источник издание сми названиесми наименованиесми названиеисточника
        наименованиеисточника названиеиздания наименованиеиздания источникпубликации газета сайт
        дереккөз дереккөзі басылым басылыматауы бақ бақатауы
        quelle zeitung medium 媒体 媒体名 出典 配信元 情報源 ソース""",
    "authors": """authors author authorname authornames byline creator writer journalist автор авторы авторлар
        autor autoren autorin verfasser 著者 筆者 記者 執筆者""",
    "tags": """tags tag keywords теги тэги ключевыеслова метки тегтер кілтсөздер
        schlagwörter schlagworte stichwörter stichworte タグ キーワード""",
    "published": """published publishedat publishdate publisheddate datepublished datepublish publicationdate pubdate
        webpublicationdate publishedon publishedtime publishtime publicationtime pubtime publishdatetime
        dateofpublication датапубликации датаивремяпубликации датавыхода опубликовано жарияланғанкүні
        veröffentlicht veröffentlichungsdatum erscheinungsdatum
        公開日時 公開日 配信日時 配信日 掲載日 投稿日時 投稿日 発行日
        date datetime articledate newsdate postdate posted postedat дата датаивремя датавремя күні күн datum 日時 日付
        timestamp dates createdat created createdutc""",
    "time": """publishedtime publishtime publicationtime pubtime time времяпубликации время уақыт уақыты uhrzeit zeit
        時刻 時間""",
    "language": "language lang languagecode langcode locale язык тіл тілі sprache 言語",
}
NAMES = {role: names.split() for role, names in _NAMES.items()}
ROLES = tuple(NAMES)
_KNOWN = frozenset(name for names in NAMES.values() for name in names)


@lru_cache(4096)
def plain_name(header: str) -> str:
    """A header without its case, separators or a remark in brackets: `Publish_Date (UTC)` gives `publishdate`."""
    name = unicodedata.normalize("NFKC", header[:100]).lower()
    return re.sub(r"(?<=.)\(.*\)|[\s_.:*-]", "", name)


def column_called(name: str, columns: Collection[str]) -> str | None:
    """The column that a user means by a name, which may be in another case."""
    return name if name in columns else next((c for c in columns if c.casefold() == name.strip().casefold()), None)


def names_a_role(header: object, *roles: str) -> bool:
    """Whether a header names one of `roles`, or any role if none is given."""
    if not isinstance(header, str):
        return False
    name = plain_name(header)
    return any(name in NAMES[role] for role in roles) if roles else name in _KNOWN
