"""One invented article as each exporter writes it, and a generator of awkward works."""

from hypothesis import strategies as st

from sidecite.engine.records import Work

TITLE = "Calving at Ålesund: ice & snow"
WOS_REFERENCES = ["Costa C, 1999, J GLACIOL, V45, P12, DOI 10.5555/COSTA", "Endo E., 1987, ICE BOOK"]
SCOPUS_REFERENCES = [
    "Costa C.; van Faure F., Melt; and refreezing, J Glaciol, 45, 2, pp. 12-19, (1999)",
    "Endo E., The ice book, (1987)",
]

EXPORTS = {
    "bibtex": r"""@string{jg = "Journal of"}
@Article{mueller2014,
  author = {M{\"u}ller, Anna and Bo Brandt},
  title = "Calving at {\AA}lesund: ice \& snow",
  journal = jg # { Glaciers}, year = 2014, volume = {15}, pages = {550--559},
  url = {https://doi.org/10.5555/ICE\_1}, keywords = {ice, calving}
}
""",
    "ris": f"""TY  - JOUR
AU  - Müller, Anna
AU  - Brandt, Bo
T1  - Calving at Ålesund:
  ice & snow
JO  - Journal of Glaciers
Y1  - 2014/03//
VL  - 15
SP  - 550
EP  - 559
UR  - http://dx.doi.org/10.5555/ice_1
KW  - ice
calving
N1  - Cited By: 2
N1  - References: {SCOPUS_REFERENCES[0]};
{SCOPUS_REFERENCES[1]}
ER  -
""",
    "csl": f"""[
  {{"id": "mueller2014", "type": "article-journal", "title": "{TITLE}",
   "author": [{{"family": "Müller", "given": "Anna"}}, {{"family": "Brandt", "given": "Bo"}}],
   "issued": {{"date-parts": [["2014", 3]]}}, "container-title": "Journal of Glaciers", "volume": 15,
   "page": "550–559", "note": "DOI: 10.5555/ice_1", "keyword": "ice, calving"}}
]
""",
    "medline": """PMID- 123
DP  - 2014 Mar
TI  - Calving at Ålesund: ice &
      snow.
VI  - 15
PG  - 550-559
LID - S0000 [pii]
LID - 10.5555/ice_1 [doi]
FAU - Müller, Anna
AU  - Müller A
FAU - Brandt, Bo
AU  - Brandt B
JT  - Journal of Glaciers
MH  - *ice/analysis
OT  - calving
""",
    "endnote": """<?xml version="1.0" encoding="UTF-8"?><xml><records>
<record><ref-type name="Journal Article">17</ref-type><contributors><authors><author>Müller, Anna</author>
<author><style>Brandt, Bo</style></author></authors><secondary-authors><author>Editor, E.</author>
</secondary-authors></contributors><titles><title><style>Calving at </style><style>Ålesund: ice &amp;
snow</style></title><secondary-title>Journal of Glaciers</secondary-title></titles><pages>550-559</pages>
<volume>15</volume><keywords><keyword>ice</keyword><keyword>calving</keyword></keywords>
<dates><year>2014</year></dates><electronic-resource-num>doi:10.5555/ice_1</electronic-resource-num></record>
</records></xml>
""",
    "wos": f"""FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Muller, A
   Brandt, B
AF Müller, Anna
   Brandt, Bo
TI Calving at Ålesund:
   ice & snow
SO Journal of Glaciers
DE ice; calving
CR {WOS_REFERENCES[0]}
   {WOS_REFERENCES[1]}
PY 2014
VL 15
BP 550
EP 559
DI 10.5555/ice_1
ER

EF
""",
    "scopus": f"""Scopus
EXPORT DATE: 01 March 2024

Müller A., Brandt B.
AUTHOR FULL NAMES: Müller, Anna (1); Brandt, Bo (2)
1; 2
{TITLE}
(2014) Journal of Glaciers, 15 (2), pp. 550 - 559, Cited 2 times.
DOI: 10.5555/ice_1

AUTHOR KEYWORDS: ice; calving
REFERENCES: {"; ".join(SCOPUS_REFERENCES)}
DOCUMENT TYPE: Article
SOURCE: Scopus
""",
    "scopus csv": f"""Authors,Author full names,Title,Year,Source title,Volume,Page start,Page end,DOI,\
Author Keywords,Abstract,References,Document Type
Müller A.; Brandt B.,"Müller, Anna (1); Brandt, Bo (2)",{TITLE},2014,Journal of Glaciers,15,550,559,\
10.5555/ice_1,ice; calving,[No abstract available],"{"; ".join(SCOPUS_REFERENCES)}",Article
""",
    "zotero csv": f"""Key,Item Type,Publication Year,Author,Title,Publication Title,Pages,Volume,Extra,\
Manual Tags,Automatic Tags
AB12,journalArticle,2014,"Müller, Anna; Brandt, Bo",{TITLE},Journal of Glaciers,550-559,15,\
DOI: 10.5555/ice_1,ice,calving
""",
    "wos tsv": f"""PT\tAF\tTI\tSO\tDT\tDE\tID\tAB\tCR\tPY\tVL\tBP\tEP\tDI
J\tMüller, Anna; Brandt, Bo\t{TITLE}\tJournal of Glaciers\tArticle\tice\tcalving\t"Ice, they say\t\
{"; ".join(WOS_REFERENCES)}\t2014\t15\t550\t559\t10.5555/ice_1
""",
    "wos bibtex": """@article{ WOS:0001,
Author = {Müller, Anna and Brandt, Bo},
Title = {{Calving at Ålesund:
   ice \\& snow}},
Journal = {{Journal of Glaciers}},
Year = {{2014}}, Volume = {{15}}, Pages = {{550-559}}, DOI = {{10.5555/ice\\_1}},
Keywords = {{ice; calving}},
Cited-References = {{Costa C, 1999, J GLACIOL, V45, P12, DOI
   10.5555/COSTA.
   Endo E., 1987, ICE BOOK.}},
Usage-Count-(Last-180-days) = {{0}},
}
""",
    "scopus bibtex": f"""@ARTICLE{{Müller2014550,
author={{Müller, Anna and Brandt, Bo}}, title={{{TITLE}}}, journal={{Journal of Glaciers}},
year={{2014}}, volume={{15}}, pages={{550-559}}, doi={{10.5555/ice_1}}, author_keywords={{ice;  calving}},
funding_text\xa01={{None}},
references={{Costa, C., van Faure, F., Melt; and refreezing (1999) J Glaciol, 45 (2), pp. 12-19; \
Endo, E., (1987) The ice book, , Oslo}},
}}
""",
}

# Hard characters, but no "<" or ";": readers take <i> and &amp; for markup, as exporters mean them.
texts = st.lists(
    st.text("abcXYZ09{}\\$&%#_~^\"'`@,=-|>äÖßłčα–“中", min_size=1, max_size=8), min_size=1, max_size=5
).map(" ".join)
_words = st.text("abcdeéłß", min_size=2, max_size=6).map(lambda word: f"K{word}")
works = st.builds(
    Work,
    id=st.just("new"),
    title=texts,
    authors=st.lists(st.tuples(_words, _words).map(", ".join), max_size=3).map(tuple),
    year=st.none() | st.integers(1600, 2030),
    venue=texts,
    doi=st.sampled_from(["", "10.5555/a_b(1)", "10.5555/x-1.2"]),
)


def facts(work):
    return work.title, work.authors, work.year, work.venue, work.doi
