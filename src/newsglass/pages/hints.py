"""What a tag, a class or a word suggests. The model learns how far to trust each group."""

from newsglass.pages.alphabet import flag_table

# In tag names, classes, ids and roles.
MARKUP = {
    "navigation": "nav navi* navbar* menu* submenu* mainmenu* mainnav* topnav* subnav* megamenu* dropdown* toolbar*",
    "trail": "breadcrumb* crumb* pagination* pager* paging prev previous next skip* backlink* pagenav*",
    "header": "header* masthead* topbar* banner head kopf*",
    "footer": "foot footer* contentinfo colophon copyright* sitefooter* pagefooter* imprint* impressum",
    "sidebar": "aside sidebar* side rail complementary secondary rightcol* leftcol* marginal* seitenleiste*",
    "comments": "comment comments* commentl* commentf* commentb* commentc* kommentare* disqus* respond reply replies"
    " discussion* komment pingback* trackback*",
    "related": "relat* recommend* recirc* more popular* trending* latest* recent* similar* also outbrain* taboola*"
    " readmore* yarpp* crp mostread* most suggest* upnext further* verwandt* mehr",
    "teaser": "teaser* card cards tile* excerpt* preview* thumb* snippet* feed listing*",
    "advert": "ad ads adv advert* adsense* adslot* adunit* sponsor* promo* dfp gpt werbung* anzeige* reklam*"
    " affiliate*",
    "social": "share* sharing* social* addthis* addtoany* shariff* follow* like likes facebook* whatsapp* print"
    " rating*",
    "appeal": "newsletter* subscri* signup* paywall* donat* cta optin* mailchimp* login* regist* abo piano offer*",
    "notice": "cookie* consent* gdpr* cmp onetrust* didomi* cookiebot* privacy*",
    "overlay": "modal* popup* dialog* overlay* tooltip* lightbox* alert* toast* offcanvas* drawer*",
    "caption": "caption* figcaption credit* bildunter* copyright* cutline* legende* source",
    "media": "figure image* img photo* picture* gallery* galerie* slide* carousel* video* player* media audio* bild*",
    "byline": "author* autor* byline* bio writer* contributor* vcard profile* auteur*",
    "meta": "meta metadata* postmeta* date* time timestamp* publish* posted updated info datum",
    "tags": "tags tag taglist* tagcloud* topic topics keyword* categories cat label* taxonom* terms",
    "form": "form search* button btn input field* select*",
    "legal": "disclaimer* disclosure* legal* notice* note notes footnote* correction* reference*",
    "contents": "toc lwptoc* contents jump* anchor*",
    "hidden": "hidden hide* invisible* noscript collapse* nocontent* noprint* mobile*",
    "widget": "widget* module* box infobox* factbox* panel* kasten* callout*",
    "embed": "tweet* twitter* instagram* embed* tiktok*",
    "quote": "blockquote* quote* zitat*",
    "pull": "pull pullquote*",
    "lead": "lead lede* intro* standfirst* dek deck summary* subtitle* subhead* subline* abstract* chapo*"
    " vorspann* perex",
    "title": "title* headline* heading* titel* kicker* overline* topline* dachzeile*",
    "article": "article* artikel* story* post entry hentry news blog*",
    "body": "content* body* text* prose rich* wysiwyg* paragraph* rte copy main* inhalt* articlebody* bodytext*",
    "table": "table",
    "list": "ul ol dl",
}
# In a block's own text.
WORDS = {
    "further": "read related also lesen lesetipp weiterlesen mehr auch thema читайте читать также подробнее теме оқыңыз"
    " lire aussi lee leer también leia leggi lees czytaj zobacz 関連* あわせて* 相关* 延伸*",
    "appeal": "subscri* newsletter* abonn* подпис* подпиш* жазыл* suscr* inscri* iscriv* follow folgen donat* spende*"
    " unterstütz* anmeld* registr* register login sign click klick* download* 登録* 購読*",
    "social": "share teilen facebook twitter whatsapp telegram pinterest linkedin instagram tweet email mail"
    " drucken print"
    " поделит* бөліс* partag* compart* condivid* シェア* 分享*",
    "credit": "photo photos photograph foto fotos image images bild bilder getty credit courtesy фото сурет imago afp"
    " shutterstock unsplash pixabay alliance screenshot illustration* grafik symbolbild* archivbild* 写真* 画像*",
    "rights": "copyright reserved rights vorbehalten защищены droits derechos impressum datenschutz* privacy terms agb",
    "cookies": "cookie* куки javascript browser* браузер* consent einwillig* zustimm* akzeptier* クッキー*",
    "advert": "advertis* sponsored anzeige werbung реклама жарнама publicité publicidad* pubblicità affiliate* 広告*",
    "comments": "comment comments kommentar* комментар* пікір* commentaire* comentario*"
    " reply antworten ответить コメント*",
    "posted": "posted published updated veröffentlicht aktualisiert geschrieben опубликов* обновлено publié publicado"
    " written autor author автор uhr min minutes minuten lesezeit",
    "by": "by von par por",
    "month": "january february march april june july august september october november december januar februar"
    " märz juni"
    " juli oktober dezember января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
    "filed": "tags tagged filed category categories kategorie* schlagw* themen topics теги метки рубрика source sources"
    " quelle quellen источник дереккөз",
    "you": "you your we our us sie ihre ihr du dich uns unser* вы ваш* наш* нас vous votre nous",
    "said": "said says told sagte sagt erklärte сказал* заявил* сообщ* отметил* деді dijo déclaré disse",
}
MARKUP_TABLE, WORD_TABLE = flag_table(MARKUP.values()), flag_table(WORDS.values())


def markup_bits(*groups: str) -> int:
    return sum(1 << list(MARKUP).index(group) for group in groups)


def word_bits(*groups: str) -> int:
    return sum(1 << list(WORDS).index(group) for group in groups)
