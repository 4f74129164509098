"""A small generated corpus with four plain subjects, in English or Russian."""

import json
import random
from datetime import datetime, timedelta

SUBJECTS = {
    "en": {
        "floods": "flood river dam rain evacuation rescuer village embankment boat storm bridge pump",
        "football": "football goal striker coach league stadium referee penalty goalkeeper season fan trophy",
        "banks": "bank loan inflation deposit mortgage currency investor bond interest budget tax credit",
        "space": "rocket orbit satellite astronaut launch telescope moon capsule planet engine probe comet",
    },
    "ru": {
        "floods": "паводок река плотина дождь эвакуация спасатель село дамба лодка ливень мост насос",
        "football": "футбол гол нападающий тренер лига стадион судья пенальти вратарь сезон болельщик кубок",
        "banks": "банк кредит инфляция вклад ипотека валюта инвестор облигация ставка бюджет налог заём",
        "space": "ракета орбита спутник космонавт запуск телескоп луна капсула планета двигатель зонд комета",
    },
}
GLUE = {"en": ["the", "of the", "and", "with a", "that was in", "for"], "ru": ["и", "в", "что это", "на", "а также"]}
SOURCES = ["north.example", "south.example", "east.example"]


def articles(count=120, language="en", start=0, subjects=None):
    """One article every eight hours from 1 March 2024, taking the subjects in turn. `subject` tells which."""
    names = subjects or list(SUBJECTS[language])
    rows = []
    for number in range(start, start + count):
        rng = random.Random(f"{language}{number}")
        subject = names[number % len(names)]
        words = SUBJECTS[language][subject].split()
        sentences = [
            " ".join(f"{rng.choice(GLUE[language])} {word}" for word in rng.sample(words, 4)).capitalize() + "."
            for _ in range(4)
        ]
        source = SOURCES[number % len(SOURCES)]
        rows.append(
            {
                "id": f"{language}-{number}",
                "title": " ".join(rng.sample(words, 3)).capitalize(),
                "text": " ".join(sentences),
                "published": (datetime(2024, 3, 1, 4) + timedelta(hours=8 * number)).isoformat() + "+00:00",
                "url": f"https://{source}/{language}/{number}",
                "authors": [f"Desk {number % 2 + 1}"],
                "tags": [subject],
                "subject": subject,
                "views": 10 * number,
            }
        )
    return rows


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
    return path


def contents(news):
    """All that a user can get out of a corpus, for comparing two."""
    everything = news.select()
    return list(everything.documents()), everything.topics().to_dicts(), everything.themes().to_dicts()


def named_articles():
    """Two people called Sedov, a mayor under two names, and two towns."""
    texts = [
        "Губернатор Олег Седов приехал в Казань. По словам Седова, мост откроют весной.",
        "В Казани прошла встреча с губернатором Олегом Седовым. Мэр Анна Ветрова рассказала о паводке.",
        "Тренер Игорь Седов вернулся в Самару. Журналисты спросили Седова о новом сезоне.",
        "Мэр Анна Громова открыла школу в Самаре. Как заявила Громова, мост тоже будет.",
    ]
    return [
        {"id": f"named-{day}", "title": "Коротко", "text": text, "language": "ru", "published": f"2024-03-0{day}"}
        for day, text in enumerate(texts, start=1)
    ]


def placed_articles():
    """Floods that move from Kazakhstan to Texas in the second week, and a Texan paper whose Paris is its own."""
    stories = [
        ("world", 4, "Floods in Almaty", "Rivers rose in Almaty. Help for Almaty came from France."),
        ("world", 5, "Floods in Astana", "LONDON (Reuters) - Rivers rose in Astana, the capital of Kazakhstan."),
        ("world", 6, "Football in Almaty", "A match was played in Almaty on Sunday."),
        ("world", 11, "Floods in Houston", "Rivers rose in Houston, Texas."),
        ("world", 12, "Floods in Almaty", "Rivers rose again in Almaty."),
        ("world", 12, "Floods return to Almaty", "Rivers rose once more in Almaty."),
        ("world", 13, "A fair in Paris", "The fair in Paris opened on Friday."),
        ("world", 17, "Prices rise", "Bread costs more than it did."),
        *(
            ("local", 4, f"A school opens in {town}", f"The school in {town}, Texas has room for {pupils}.")
            for pupils, town in enumerate(("Dallas", "Sherman", "Denison", "Bonham", "Greenville", "Bonham"), 200)
        ),
        ("local", 13, "A fair in Paris", "The fair in Paris opened on Saturday."),
    ]
    return [
        {"id": f"placed-{number}", "title": title, "text": text, "source": source}
        | {"language": "en", "published": f"2024-03-{day:02}"}
        for number, (source, day, title, text) in enumerate(stories)
    ]


def toned_articles():
    """For six days one outlet blames a governor and another praises him, in Russian and English. One is in German."""
    texts = {
        ("north", "ru"): "Губернатор Олег Седов обвиняется в мошенничестве и коррупции. Седова арестовали.",
        ("south", "ru"): "Погода тёплая. Талантливый губернатор Олег Седов получил награду за успехи.",
        ("north", "en"): "Critics accused Mary Stone of fraud and lies.",
    }
    rows = [
        {"text": text, "source": source, "language": language, "published": f"2024-03-0{day}"}
        for day in range(1, 7)
        for (source, language), text in texts.items()
    ]
    return [{"text": "Angela Merkel hat in Berlin einen Preis gewonnen.", "source": "west", "language": "de"}, *rows]


def page_of(article, teased=(), layout="<p>{}</p>"):
    """An article as a news site shows it, between a menu and teasers of other articles."""
    menu = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in SUBJECTS["en"])
    teasers = "".join(f'<li><a href="{a["url"]}">{a["title"]}</a> <span>{a["text"][:90]}</span></li>' for a in teased)
    body = layout.format(article["text"]) + layout.format(" ".join(reversed(article["text"].split())))
    return (
        f"<html><head><title>{article['title']}</title></head><body><nav><ul>{menu}</ul></nav>"
        f"<main><article><h1>{article['title']}</h1>{body}</article></main>"
        f'<aside class="related"><h2>Read also</h2><ul>{teasers}</ul></aside><footer>All rights reserved</footer>'
    )
