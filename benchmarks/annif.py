"""Annif, the peer for subjects: a tuned ensemble of TF-IDF, MLLM and Omikuji Bonsai on the same records."""

import json
import random
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.processes import Run, cold, probe, run
from benchmarks.report import Peer
from benchmarks.timing import Cost, in_turn
from benchmarks.workspace import Workspace, kept
from sidecite.engine.formats import read_queries
from sidecite.engine.records import Query

NAME = "Annif"
LANGUAGES = {"econbiz": ("en", "english"), "tibkat-de": ("de", "german")}
BACKENDS = {
    "tfidf": "backend=tfidf",
    "mllm": "backend=mllm",
    "bonsai": "backend=omikuji\ncluster_balanced=False\ncluster_k=100\nmax_depth=3",
}
MLLM_RECORDS = 4000
TUNING_RECORDS = 1000
TUNING_TRIALS = 50


class Annif:
    def __init__(self, workspace: Workspace, name: str) -> None:
        self._workspace = workspace
        self._name = name
        self._programs = workspace.annif / "bin"
        self._folder = workspace.folder(name, "annif")
        self._variables = {
            "ANNIF_PROJECTS": self._folder / "projects.cfg",
            "ANNIF_DATADIR": self._folder / "data",
        }
        training, tuning = (Cost(*cost) for cost in kept(self._folder / "build.json", self._build))
        self.trained = Peer(f"{NAME}, untuned", training)
        self.built = Peer(NAME, in_turn([training, tuning]))

    def warm(self, queries: Sequence[Query]) -> Peer:
        titles = self._folder / "titles.json"
        titles.write_text(json.dumps([query.title for query in queries]))
        words = (*self._variables.values(), titles)
        return Peer(NAME, Cost(*probe("annif", *words, python=self._programs / "python").found))

    def cold(self, title: str) -> Peer:
        text = self._folder / "title.txt"
        text.write_text(title, "utf-8")
        return Peer(NAME, cold(lambda: self._run("suggest", "ensemble", text).cost))

    def batch(self, queries: Sequence[Query]) -> Peer:
        corpus = self._corpus("batch", ((query.title, ()) for query in queries))
        return Peer(NAME, self._run("index", "ensemble", corpus, "--force", "--limit", 10).cost)

    def _build(self) -> tuple[Cost, Cost]:
        workspace, name = self._workspace, self._name
        corpus = self._corpus("train", ((work.title, work.subjects) for work in workspace.works(name)))
        self._configure(f"sources={','.join(BACKENDS)}")
        language, _ = LANGUAGES[name]
        steps = [
            ("load-vocab", name, workspace.vocabulary(name), "--force", "--language", language),
            ("train", "tfidf", corpus),
            ("train", "mllm", corpus, "--docs-limit", workspace.scaled(MLLM_RECORDS)),
            ("train", "bonsai", corpus),
        ]
        training = in_turn([self._run(*step).cost for step in steps])
        trials = max(2, round(TUNING_TRIALS * workspace.fraction))
        tuning = self._run("hyperopt", "ensemble", self._tuning_corpus(), "--trials", trials)
        self._configure(re.search(r"^sources=.+", tuning.output, re.MULTILINE).group())
        return training, tuning.cost

    def _tuning_corpus(self) -> Path:
        cases = self._workspace.cases(self._name, part="dev")
        titles = (query.title for query in read_queries(cases / "queries.jsonl"))
        answers = (
            json.loads(line)["relevant"] for line in (cases / "answers.jsonl").read_bytes().splitlines()
        )
        records = list(zip(titles, answers, strict=True))
        random.Random(0).shuffle(records)
        return self._corpus("tune", records[: self._workspace.scaled(TUNING_RECORDS)])

    def _corpus(self, stem: str, records: Iterable[tuple[str, Sequence[str]]]) -> Path:
        path = self._folder / f"{stem}.tsv"
        with path.open("w", encoding="utf-8") as file:
            for title, subjects in records:
                print(" ".join(title.split()), " ".join(f"<{uri}>" for uri in subjects), sep="\t", file=file)
        return path

    def _configure(self, sources: str) -> None:
        language, stemmer = LANGUAGES[self._name]
        common = f"language={language}\nvocab={self._name}\nanalyzer=snowball({stemmer})"
        projects = BACKENDS | {"ensemble": f"backend=ensemble\n{sources}"}
        sections = (f"[{project}]\nname={project}\n{common}\n{own}\n" for project, own in projects.items())
        self._variables["ANNIF_PROJECTS"].write_text("\n".join(sections))

    def _run(self, *words: object) -> Run:
        return run(self._programs / "annif", *words, **self._variables)
