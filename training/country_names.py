"""Writes the countries' names in five languages, from Unicode's CLDR, for the entity linker. Needs Babel."""

from pathlib import Path

from babel import Locale

TARGET = Path(__file__).parent.parent / "src/newsglass/analysis/entities/countries.tsv"
LANGUAGES = ("en", "ru", "kk", "de", "ja")
NOT_COUNTRIES = {"EU", "EZ", "UN", "QO", "XA", "XB", "ZZ"}
# In English news these are more often American states.
REPLACED = {"Georgia": "", "Jersey": ""}
# What the news calls them.
REPLACED |= {"Соединенные Штаты": "США", "Америка Құрама Штаттары": "АҚШ|Америка Құрама Штаттары"}
REPLACED |= {
    "Hong Kong SAR China": "Hong Kong",
    "Гонконг (САР)": "Гонконг",
    "Sonderverwaltungsregion Hongkong": "Hongkong",
}


def main() -> None:
    names = [Locale(language).territories for language in LANGUAGES]
    codes = sorted(code for code in names[0] if code.isalpha() and code not in NOT_COUNTRIES)
    rows = ([code, *(REPLACED.get(known[code], known[code]) for known in names)] for code in codes)
    TARGET.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")


if __name__ == "__main__":
    main()
