"""The words that negate their neighbours, as patterns for whole folded words."""

BEFORE = {
    "en": r"not|no|never|without|neither|nor|hardly|cannot|\w+n['’ʼ]t",
    "ru": "не|ни|нет|без|безо|нельзя",
    "de": "nicht|nie|niemals|ohne|weder|kaum|kein(?:e[mnrs]?)?",
}
FOLLOWING = {
    "ru": "нет",
    "kk": "емес|жоқ",
    "ja": "ない|なかっ|なく|ず|ぬ|ん|無い",
}
# Phrases in which such a word negates nothing.
NOT_NEGATIONS = {
    "en": ("not only", "not just", "no doubt", "without doubt"),
    "ru": ("не только", "не просто", "не раз", "тем не менее", "не менее", "не более", "без сомнения"),
    "de": ("nicht nur", "ohne Zweifel"),
    "kk": ("ғана емес", "қана емес"),
    "ja": ("だけでなく", "だけではなく"),
}
