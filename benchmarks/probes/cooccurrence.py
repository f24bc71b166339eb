"""The cost of one query to the plain co-citation script, without its loading: SCRIPT CASES"""

import json
import runpy
import sys
from pathlib import Path

from benchmarks.timing import WARM_UP, Cost, Stopwatch

del sys.argv[0]
sys.path.insert(0, str(Path(sys.argv[0]).parent))
watch, marks = Stopwatch(), []
# The script prints once for each query.
runpy.run_path(sys.argv[0], {"print": lambda _: marks.append(watch.read())})
first, last, count = marks[WARM_UP - 1], marks[-1], len(marks) - WARM_UP
print(json.dumps(Cost((last.wall - first.wall) / count, (last.cpu - first.cpu) / count)))
