"""The ways in which a record is damaged on its way into someone's bibliography."""

import random
import re
import string
import unicodedata

from msgspec.structs import replace

from sidecite.engine.records import Work

ACCENTED = str.maketrans("aeiouns", "áéíöüñš")


def recased(work: Work, rng: random.Random) -> Work:
    return replace(work, title=rng.choice([str.upper, str.lower, str.title])(work.title))


def marked_up(work: Work, rng: random.Random) -> Work:
    words = work.title.split()
    at = rng.randrange(len(words))
    words[at] = rng.choice(["{%s}", "<i>%s</i>", "\\emph{%s}", "“%s”", "$\\mathrm{%s}$"]) % words[at]
    return replace(work, title=" ".join(words).replace(" and ", rng.choice([" &amp; ", " \\& ", " and "])))


def reaccented(work: Work, rng: random.Random) -> Work:
    def change(text: str) -> str:
        if text.isascii():
            return "".join(sign.translate(ACCENTED) if rng.random() < 0.1 else sign for sign in text)
        return "".join(sign for sign in unicodedata.normalize("NFD", text) if not unicodedata.combining(sign))

    return replace(work, title=change(work.title), authors=tuple(map(change, work.authors)))


def repunctuated(work: Work, rng: random.Random) -> Work:
    title = re.sub(r": | - ", rng.choice([". ", " – ", ": "]), work.title)
    return replace(work, title=title.replace("-", rng.choice([" ", "", "‐"])) + rng.choice(["", "."]))


def subtitle_changed(work: Work, rng: random.Random) -> Work:
    main = re.split(r": | - ", work.title)[0]
    added = f"{main}: {rng.choice(['an overview', 'new evidence and open questions'])}"
    return replace(work, title=main if main != work.title else added)


def mistyped(work: Work, rng: random.Random) -> Work:
    title = work.title
    places = [found.start() for found in re.finditer(r"(?<=[A-Za-z]{2})[A-Za-z](?=[A-Za-z]{2})", title)]
    if not places:
        return work
    at = rng.choice(places)
    here, after = title[at : at + 2]
    slip = rng.choice([after, here * 2 + after, after + here, rng.choice(string.ascii_lowercase) + after])
    return replace(work, title=title[:at] + slip + title[at + 2 :])


def redated(work: Work, rng: random.Random) -> Work:
    return replace(work, year=rng.choice([None, work.year - 1, work.year + 1]))


def renamed(work: Work, rng: random.Random) -> Work:
    form = rng.choice(["{family}, {initial}.", "{initial}. {family}", "{family} {initial}", ""])
    family, initial = name_parts(work.authors[0])
    return replace(work, authors=(form.format(family=family, initial=initial),) if form else ())


def as_preprint(work: Work, rng: random.Random) -> Work:
    doi = rng.choice(["", "10.48550/arxiv.1234.56789", "10.1101/2020.01.02.123456"])
    year = work.year and work.year - rng.randint(0, 3)
    return replace(work, doi=doi, year=year, venue="arXiv preprint", volume="", pages="")


def unplaced(work: Work, rng: random.Random) -> Work:
    return replace(work, volume="", pages="", venue="")


CORRUPTIONS = [
    subtitle_changed,
    mistyped,
    recased,
    repunctuated,
    renamed,
    reaccented,
    marked_up,
    redated,
    as_preprint,
    unplaced,
]


def corrupt(work: Work, rng: random.Random) -> Work:
    """A copy without identifiers, and with one to three kinds of damage."""
    work = replace(work, id="", doi="", pmid="", arxiv="", url="")
    for damage in sorted(rng.sample(CORRUPTIONS, rng.randint(1, 3)), key=CORRUPTIONS.index):
        work = damage(work, rng)
    return work


def name_parts(author: str) -> tuple[str, str]:
    """The family name and the first initial."""
    family, comma, given = author.partition(",")
    if not comma:
        given, _, family = author.rpartition(" ")
    return family.strip(), (given.strip() or "A")[0]


def as_citation(work: Work, rng: random.Random) -> Work:
    """The work as a bare reference string, in the Vancouver, APA or IEEE style."""
    names = [name_parts(author) for author in work.authors[:4]]
    title, place = work.title.rstrip("."), bool(work.volume and work.pages)
    styles = [
        ", ".join(f"{family} {initial}" for family, initial in names)
        + f". {title}. {work.venue}. {work.year}"
        + f";{work.volume}:{work.pages}." * place,
        ", ".join(f"{family}, {initial}." for family, initial in names)
        + f" ({work.year}). {title}. {work.venue}"
        + f", {work.volume}, {work.pages}." * place,
        ", ".join(f"{initial}. {family}" for family, initial in names)
        + f", “{title},” {work.venue}"
        + f", vol. {work.volume}, pp. {work.pages}" * place
        + f", {work.year}.",
    ]
    return Work("", citation=rng.choice(styles))


def instalments(work: Work, rng: random.Random) -> tuple[Work, Work]:
    """Two different works by one author in one year, whose titles differ only in a part's number."""
    form = rng.choice(["{title}. Part {n}", "{title} {n}", "{title} (part {n})", "{title}, {n}: results"])
    numbers = rng.choice([("I", "II"), ("II", "III"), ("1", "2"), ("One", "Two")])
    bare = replace(work, doi="", pmid="", volume="", pages="")
    first, second = (
        replace(bare, id=f"{work.id} {n}", title=form.format(title=work.title.rstrip("."), n=n))
        for n in rng.sample(numbers, 2)
    )
    return first, second
