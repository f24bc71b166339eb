"""A small invented field: five topics, each with its own words, authors, classic references and labels."""

import random

from sidecite.engine.records import Concept, Work

TOPICS = {
    "glaciers": "glacier ice melt moraine crevasse snow firn calving albedo alpine",
    "volcanoes": "volcano magma eruption lava ash crater basalt plume tephra caldera",
    "rivers": "river flood delta sediment meander channel discharge estuary levee gravel",
    "earthquakes": "earthquake fault rupture tremor seismic aftershock slip epicentre strain crust",
    "deserts": "desert dune wind sand drought oasis dust playa arid salt",
}
COMMON = ["survey", "model", "record", "change", "evidence", "analysis"]
FAMILIES = ["Aalto", "Brandt", "Costa", "Dvorak", "Endo", "Faure", "Gupta", "Horvat", "Iwu", "Jensen"]


def uri(word):
    return f"http://example.org/subjects/{word}"


def make_concepts():
    concepts = []
    for topic, text in TOPICS.items():
        concepts.append(Concept(uri(topic), {"en": topic.title()}))
        concepts += [
            Concept(uri(word), {"en": word.title()}, broader=(uri(topic),)) for word in text.split()[1:7]
        ]
    return concepts


def make_works(count=200, seed=0):
    """Records w0, w1... in order of year, then works such as "rivers-3" that are merely cited."""
    rng = random.Random(seed)
    works, earlier = [], {topic: [] for topic in TOPICS}
    for number in range(count):
        place, topic = number % len(TOPICS), list(TOPICS)[number % len(TOPICS)]
        words = TOPICS[topic].split()
        own = rng.sample(words, 4)
        classics = [f"{topic}-{words.index(word)}" for word in own]
        works.append(
            Work(
                f"w{number}",
                title=f"{own[0].title()} {rng.choice(COMMON)} of {own[1]} and {own[2]} in the {own[3]}",
                abstract=f"We study the {' and the '.join(rng.sample(words, 5))}.",
                authors=tuple(f"{FAMILIES[2 * place + n]}, {rng.choice('ABC')}." for n in (0, 1)),
                year=2000 + 20 * number // count,
                venue=f"Journal of {topic.title()}",
                doi=f"10.5555/w{number}",
                references=(*classics, *rng.sample(earlier[topic], min(3, len(earlier[topic])))),
                subjects=(uri(topic), *(uri(word) for word in own if word in words[1:6])),
            )
        )
        earlier[topic].append(f"w{number}")
    return works + [
        Work(
            f"{topic}-{n}",
            citation=f"{FAMILIES[n]} Z, 19{80 + n}, J {topic.upper()}, V{n + 1}, P{10 * n + 1}",
        )
        for topic in TOPICS
        for n in range(10)
    ]
