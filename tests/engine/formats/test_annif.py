import gzip

import pytest

from sidecite.engine.formats import read_records
from sidecite.engine.formats.annif import format_line
from sidecite.engine.records import Concept, Work
from tests.support.catalogue import write

TEA, CUP = "http://x/tea", "http://x/cup"


def works(path):
    return [(work.title, work.subjects) for work in read_records(path) if isinstance(work, Work)]


@pytest.mark.parametrize("save", [str.encode, lambda text: gzip.compress(text.encode("utf-8-sig"))])
@pytest.mark.parametrize(
    "text",
    [
        f"Thé, title\t<{TEA}> <{CUP}>\n",
        f'\r\n"Thé, title"\t"<{TEA}> <{CUP}>"\r\n',
        f'document_id,text,subject_uris\n7,"Thé, title",<{TEA}> {CUP}\n',
        f'{{"text": "Thé, title", "subjects": [{{"uri": "{TEA}"}}, {{"uri": "{CUP}", "label": "Cup"}}]}}\n',
    ],
)
def test_each_corpus_format(tmp_path, text, save):
    assert works(write(tmp_path / "corpus", save(text))) == [("Thé, title", (TEA, CUP))]


def test_a_folder_of_texts_with_their_subjects(tmp_path):
    for name, text in {
        "a.txt": "On tea",
        "a.tsv": f"<{TEA}>\tTea\n",
        "b.txt": "On cups",
        "b.key": "Cup\n",
    }.items():
        write(tmp_path / name, text)
    assert works(tmp_path) == [("On tea", (TEA,)), ("On cups", ("Cup",))]
    assert Concept(TEA, {"": "Tea"}) in read_records(tmp_path)


def test_a_long_text_is_divided_after_its_first_sentence(tmp_path):
    abstract = " ".join(["Leaves are dried."] * 40)
    line = format_line(Work("w", "How tea is made", abstract, subjects=(TEA,)))
    (work,) = read_records(write(tmp_path / "corpus.tsv", line))
    assert (work.title, work.abstract, work.subjects) == ("How tea is made.", abstract, (TEA,))
