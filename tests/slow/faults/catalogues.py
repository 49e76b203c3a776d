"""Made-up catalogues of any size, the same each time."""

import random

PLACES = {"神奈川": "Kanagawa", "品川": "Shinagawa", "箱根": "Hakone", "三島": "Mishima", "蒲原": "Kanbara"}
PLACES |= {"浅草": "Asakusa", "上野": "Ueno", "亀戸": "Kameido", "深川": "Fukagawa", "目黒": "Meguro"}
THINGS = {"雪": "Snow", "雨": "Rain", "月": "Moon", "橋": "Bridge", "猫": "Cat", "海": "Sea", "松": "Pine"}
THINGS |= {"馬": "Horse", "船": "Boat", "寺": "Temple", "鶴": "Crane", "滝": "Waterfall"}
ARTISTS = {"歌川広重": "Utagawa Hiroshige", "葛飾北斎": "Katsushika Hokusai", "歌川国芳": "Utagawa Kuniyoshi"}
HEADER = "id,title,artist,date\n"


def in_one_language(left, right):
    """Record b7 is a7 with a word less."""
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghijklmnop", k=6)) for _ in range(2 * left)]
    works = [
        (chance.sample(words, 4), chance.choice([*ARTISTS.values()]), chance.randrange(1800, 1860)) for _ in range(left)
    ]
    return tuple(
        HEADER
        + "".join(
            f"{side}{at},{' '.join(title[dropped:])},{artist},{year}\n"
            for at, (title, artist, year) in enumerate(works[:count])
        )
        for side, count, dropped in (("a", left, 0), ("b", right, 1))
    )


def in_two_languages(left, right):
    """Many records tie, as impressions of one design do."""
    chance = random.Random(0)
    japanese, english = [], []
    for at in range(left):
        place, artist, year = chance.choice([*PLACES]), chance.choice([*ARTISTS]), chance.randrange(1830, 1840)
        one, other = chance.sample([*THINGS], 2)
        japanese.append(f"a{at},{place}の{one}と{other},{artist},{year}\n")
        english.append(f"b{at},{THINGS[one]} and {THINGS[other]} at {PLACES[place]},{ARTISTS[artist]},{year}\n")
    return HEADER + "".join(japanese), HEADER + "".join(english[:right])


def long_titles(records=2000, words=150):
    chance = random.Random(0)
    known = ["".join(chance.choices("abcdef", k=9)) for _ in range(3000)]
    return "id,title\n" + "".join(f"a{at},{' '.join(chance.sample(known, words))}\n" for at in range(records))


def shuffled(text):
    header, *rows = text.splitlines(keepends=True)
    random.Random(1).shuffle(rows)
    return header + "".join(rows)
