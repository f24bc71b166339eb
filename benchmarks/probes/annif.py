"""The cost of a warm suggestion by Annif's ensemble. Run by Annif's own Python: PROJECTS DATADIR TITLES"""

import json
import sys
from pathlib import Path

from annif.corpus import Document
from annif.registry import AnnifRegistry

from benchmarks.timing import per_call

projects, folder, titles = sys.argv[1:]
ensemble = AnnifRegistry(projects, folder, init_projects=True).get_project("ensemble")


def suggest(title: str) -> list[object]:
    return list(ensemble.suggest([Document(text=title)]).filter(limit=10)[0])


print(json.dumps(per_call(suggest, json.loads(Path(titles).read_text()))))
