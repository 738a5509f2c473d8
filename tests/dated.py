"""Generated corpora with dates, whose changes are known."""

import random

from corpora import FUNCTION, TOPICS

YEARS = range(2010, 2018)
OUTLETS = [f"outlet-{letter}" for letter in "abcdefgh"]


def dated_articles(homes, per_year=lambda outlet, year: 4, seed=1, outlets=OUTLETS):
    """Articles whose sentences each keep to one topic. `homes(outlet, year)` adds words to topics: {word: topic}."""
    draw, rows = random.Random(seed), []

    def sentence(extra):
        topic = draw.randrange(len(TOPICS))
        own = TOPICS[topic] + [word.rstrip("+") for word, home in extra.items() if home == topic] * 3
        return (
            " ".join(draw.choice(FUNCTION if draw.random() < 0.2 else own) for _ in range(10)).capitalize()
            + "."
        )

    for at, outlet in enumerate(outlets):
        for year in YEARS:
            for _ in range(per_year(outlet, year)):
                text = " ".join(sentence(homes(outlet, year)) for _ in range(14))
                date = f"{year}-{draw.randint(1, 12):02}-{draw.randint(1, 28):02}"
                rows.append({"source": outlet, "team": "ab"[at % 2], "date": date, "text": text})
    return rows


def many_courses(outlet, year):
    """bank changes for good in 2014, storm for 2013 alone and mask in the last year. coin only gets commoner, and
    whim changes in one outlet. habit differs between outlets, and stays as it is in each."""
    return {
        "bank": int(year >= 2014),
        "storm": 2 + (year == 2013),
        "mask": 4 + (year == 2017),
        "coin": 6,
        **({"coin+": 6, "coin++": 6} if year >= 2014 else {}),
        "whim": 7 - 2 * (outlet == OUTLETS[0] and year >= 2014),
        "habit": 3 * (outlet in OUTLETS[:4]),
    }


def shifting_mix(outlet, year):
    """Four outlets fade out as the other four come in."""
    return 7 if (outlet in OUTLETS[:4]) == (year < 2014) else 2
