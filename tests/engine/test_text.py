import pytest

from sidecite.engine.text import split_name


@pytest.mark.parametrize(
    ("author", "family", "given"),
    [
        ("van der Berg, Jan-Peter", "van der Berg", "Jan-Peter"),
        ("Jane A. Smith", "Smith", "Jane A."),
        ("J. K. LEE", "LEE", "J. K."),
        ("Jane SMITH", "SMITH", "Jane"),
        ("Иван Ли", "Ли", "Иван"),
        ("John Smith Jr.", "Smith", "John"),
        ("John Smith III", "Smith", "John"),
        ("Plato", "Plato", ""),
        ("", "", ""),
        ("Smith JA", "Smith", "JA"),
        ("Smith JA.", "Smith", "JA."),
        ("Smith J.A.", "Smith", "J.A."),
        ("Smith J A", "Smith", "J A"),
        ("Smith JA 3rd", "Smith", "JA"),
        ("Orser Jr CE", "Orser", "CE"),
        ("van der Berg J-P", "van der Berg", "J-P"),
        ("VAN DAM J", "VAN DAM", "J"),
        ("Ivanov II", "Ivanov", "II"),
        ("Zaitsev Yu.P.", "Zaitsev", "Yu.P."),
        ("Ferrier Å", "Ferrier", "Å"),
    ],
)
def test_a_name_is_split_in_whichever_order_it_is_written(author, family, given):
    assert split_name(author) == (family, given)
