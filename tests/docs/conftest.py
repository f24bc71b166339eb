"""A reader's computer: the starter, the files that the examples name, a screen, and stand-in services."""

import os
import shutil
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

from sidecite.desktop.shared import Context, View
from sidecite.desktop.shell import application
from sidecite.desktop.shell.window import MainWindow
from sidecite.engine.clicks import export_clicks
from sidecite.engine.collection import STARTER, open_collection
from sidecite.engine.labelling import State
from sidecite.engine.library import export_works, read_library
from tests.support import catalogue
from tests.support.clicks import fill_log, rows
from tests.support.corpus import uri
from tests.support.libraries import EXPORTS
from tests.support.manual import ROOT
from tests.support.openalex import openalex, record  # noqa: F401
from tests.support.zotero import zotero_server  # noqa: F401
from tests.support.zotero_database import write_database

SUBJECTS = ("volcanoes", "rivers", "deserts")  # of `catalogue.TITLES`
SKOS = "http://www.w3.org/2004/02/skos/core#"


@pytest.fixture(scope="module")
def starter_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("starter")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SIDECITE_HOME", str(folder))
        open_collection(STARTER)
    return folder


@pytest.fixture
def desk(starter_home, home, tmp_path, monkeypatch, screen, openalex, zotero_server):  # noqa: F811
    # Links will do, since the files of a built collection are never written again.
    shutil.copytree(starter_home, home, copy_function=os.link)
    folder = shutil.copytree(ROOT / "resources" / "sample", tmp_path / "desk")
    monkeypatch.chdir(folder)
    shutil.copytree(ROOT / "resources" / "sample", "resources/sample")
    works = [entry.work for entry in read_library(Path("references.bib")).entries]
    write_authors_files(works)
    write_indexers_files()
    fill_log(tmp_path, rows("request", 40, 4))
    export_clicks(Path("clicks.csv"))

    openalex.shrink(0)
    openalex.add(record(n, work.title, work.year, range(1, n), work.doi) for n, work in enumerate(works, 1))
    zotero_server.add_item("Insulin in the liver", collections=[zotero_server.add_collection("Thesis")])
    write_database(zotero_server, Path.home() / "Zotero" / "zotero.sqlite").close()


def write_authors_files(works):
    export_works(works, Path("library.ris"))
    Path("savedrecs.txt").write_text(EXPORTS["wos"], "utf-8")
    Path("scopus.csv").write_text(EXPORTS["scopus csv"], "utf-8")
    with ZipFile("paper.docx", "w") as document:
        document.writestr(
            "word/document.xml",
            '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:p><w:pPr>'
            '<w:pStyle w:val="Title"/></w:pPr><w:r><w:t>Insulin in the liver</w:t></w:r></w:p></w:document>',
        )


def write_indexers_files():
    labelled = [
        catalogue.record(title, catalogue.field("650", " 7", a=subject, _0=uri(subject)))
        for title, subject in zip(catalogue.TITLES, SUBJECTS, strict=True)
    ]
    Path("catalogue.mrc").write_bytes(catalogue.as_binary(*labelled))
    Path("new-titles.mrc").write_bytes(catalogue.as_binary(*map(catalogue.record, catalogue.TITLES)))
    Path("stw.ttl").write_text(
        "".join(f'<{uri(word)}> a <{SKOS}Concept>; <{SKOS}prefLabel> "{word}"@en .\n' for word in SUBJECTS)
    )


@pytest.fixture
def screen(qtbot, monkeypatch):
    """A command's window is closed once it has settled. The reader finishes one record of any batch."""

    def glance(begin):
        problems = []
        with closing(Context()) as context:
            context.error.connect(problems.append)
            window = MainWindow(context)
            qtbot.addWidget(window)
            with qtbot.waitSignal(window.painted):
                window.show()
            begin(window)
            qtbot.waitUntil(lambda: context.runner.idle, timeout=60_000)
            window.close()
        assert not any(problems), problems
        if view := window.pages.views.get(View.LABELLING):
            with closing(view.bench.session) as session:
                session.add(session.terms.vocabulary[0].id)
                session.mark(State.FINISHED, 1)

    monkeypatch.setattr(application, "run", glance)
