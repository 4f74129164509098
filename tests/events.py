"""A few events, each reported by several outlets, and one press release with its copies."""

RELEASE = (
    "Norvik Marine will build four electric ferries at its yard in Bergen, the company announced on Monday. "
    "The order is worth 310 million kroner and secures 240 jobs until the end of the decade. Each vessel carries "
    "eighty cars and charges in eleven minutes at the quay. Chief executive Ingrid Solberg called it the largest "
    "contract in the history of the shipbuilder, which was founded by her grandfather. The first ferry enters "
    "service on the western fjord crossing next autumn, after trials in open water."
)
FOOTER = (
    "Subscribe to the Harbour Gazette newsletter for exclusive columns, crossword puzzles, recipes, horoscopes and "
    "weekend supplements delivered straight into your inbox. Reproduction without written permission from our "
    "syndication department remains strictly prohibited under copyright legislation."
)


def report(id_, source, published, title, text):
    return {"id": id_, "source": source, "published": published, "title": title, "text": text, "language": "en"}


def events():
    """The part of an id before the dash names the event."""
    return [
        report(
            "dam-1",
            "North",
            "2024-04-05T21:00:00+00:00",
            "Dam bursts in Orsk and floods the old town",
            "A dam burst in Orsk on Friday night, and the Ural river flooded the old town. "
            "Rescuers began to evacuate residents by boat.",
        ),
        report(
            "dam-2",
            "South",
            "2024-04-06T03:00:00+00:00",
            "Thousands evacuated in Orsk after dam bursts",
            "Four thousand residents of Orsk were evacuated after the dam on the Ural river burst. "
            "The flood has reached the roofs of the old town.",
        ),
        report(
            "dam-3",
            "East",
            "2024-04-06",
            "Orsk flood: <b>prosecutors</b> examine burst dam",
            "Prosecutors are asking why the dam in Orsk burst. The Ural river is still rising, "
            "and rescuers evacuate more residents from the flooded town.",
        ),
        report("ferry-bare", "East", "2024-04-08", "Norvik Marine to build four electric ferries", RELEASE),
        report("ferry-cut", "South", "2024-04-08T15:00:00+00:00", "Good news for Bergen", RELEASE.rsplit(". ", 1)[0]),
        report("ferry-first", "North", "2024-04-08T23:30:00+09:00", "Norvik Marine wins electric ferry order", RELEASE),
        report(
            "ferry-own",
            "West",
            "2024-04-08T18:00:00+00:00",
            "Electric ferry order rescues Norvik Marine",
            "Months ago Norvik Marine was close to shutting its Bergen yard. Now an order for four electric ferries "
            "keeps 240 jobs, and Ingrid Solberg says that the shipbuilder is hiring.",
        ),
        report("chess-1", "West", "2024-04-06T10:00:00+00:00", "Teenager takes chess title", "She won in nine rounds."),
    ]


def notices():
    """Unrelated briefs from one outlet, each shorter than its footer."""
    briefs = {
        "Library extends opening hours": "Readers may borrow books until midnight.",
        "Otters return to canal": "Volunteers filmed three cubs near a lock.",
        "Bakery wins sourdough prize": "Judges praised its crust.",
        "Tram timetable changes": "Line five runs less often during repairs.",
        "Choir seeks tenors": "Auditions take place inside the chapel.",
        "Museum buys Roman coin": "A farmer ploughed it up.",
    }
    return [
        report(f"notice{at}-1", "Gazette", f"2024-04-07T0{at}:00:00+00:00", title, f"{text} {FOOTER}")
        for at, (title, text) in enumerate(briefs.items())
    ]
