"""Bibliographies and manuscripts about the works of `tests.support.corpus`."""

from tests.support.corpus import make_works

WORKS = {work.id: work for work in make_works()}


def bibtex(key, work=None, **fields):
    """An entry for a work, without its DOI, as most people have it."""
    if work:
        fields = {"title": work.title, "author": " and ".join(work.authors), "year": work.year} | fields
    return (
        f"@article{{{key},\n"
        + "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
        + "}\n"
    )


def write_paper(folder, entries, keys, title="Glacier melt and ice albedo", name="paper.tex"):
    (folder / "refs.bib").write_text("".join(entries), encoding="utf-8")
    (folder / name).write_text(
        f"\\title{{{title}}} \\cite{{{keys}}} \\bibliography{{refs}}", encoding="utf-8"
    )
    return folder / name
