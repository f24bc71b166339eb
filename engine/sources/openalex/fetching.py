"""Carrying out the strategy, one saved request at a time, so that it can stop anywhere and resume."""

from datetime import date

from msgspec.structs import replace

from sidecite.engine.errors import InputError
from sidecite.engine.formats.openalex import PREFIX, Record, convert, work_id_of
from sidecite.engine.matching import Matcher
from sidecite.engine.progress import Progress
from sidecite.engine.records import Work
from sidecite.engine.sources.openalex.client import Client, RejectedError, ServiceError
from sidecite.engine.sources.openalex.harvest import Followed, Harvest, State, Step
from sidecite.engine.sources.openalex.origin import Origin
from sidecite.engine.sources.openalex.strategy import STAGES, Survey


def fetch(
    harvest: Harvest, origin: Origin, client: Client, progress: Progress, *, resuming: bool = False
) -> None:
    """Finish the round that was interrupted, or else make a new one, unless only its build was."""
    state = harvest.state
    if state.origin != origin.digest() or (state.finished and not resuming):
        _begin(state, origin)
        harvest.save()
    while state.steps or state.stage < len(STAGES):
        if state.steps:
            progress.report(STAGES[state.stage - 1].title, state.requests / origin.requests)
            records = _take(state.steps.pop(0), harvest, client, progress)
            state.requests += 1
            harvest.save(records)
        else:
            state.steps = STAGES[state.stage].plan(Survey(harvest, origin))
            state.stage += 1
    state.finished = True
    harvest.save()
    _report_gaps(Survey(harvest, origin), progress)


def _begin(state: State, origin: Origin) -> None:
    state.round += state.finished
    state.origin, state.finished = origin.digest(), False
    state.stage, state.requests, state.steps, state.topical = 0, 0, [], []


def _take(step: Step, harvest: Harvest, client: Client, progress: Progress) -> list[Record]:
    """Make one request and bring the state up to date. The records that it returns are to be kept."""
    if step.look_up:
        return _look_up(step.look_up, harvest, client)
    if step.entry:
        return _search(step, step.entry, harvest.state, client, progress)
    state, page = harvest.state, client.page(step.query, step.cursor)
    ids = [work_id_of(record.id) for record in page.results]
    if step.follows and page.results and not any(record.referenced_works for record in page.results):
        raise ServiceError("OpenAlex no longer sends the works' references; look for a newer Sidecite.")
    if "search" in step.query:
        state.topical += ids
    state.missing += [id for id in step.wants if id not in ids and id not in state.missing]
    for id in step.follows:
        state.followed[id] = Followed(harvest.held[id].citers or 0, date.today().isoformat())
    read = step.read + len(ids)
    if step.pages > 1 and (cursor := page.onward(read)):
        state.steps.insert(0, replace(step, pages=step.pages - 1, cursor=cursor, read=read))
    return page.results


def _search(step: Step, entry: Work, state: State, client: Client, progress: Progress) -> list[Record]:
    """A search always finds something, so only a result that is the entry itself is kept."""
    try:
        results = client.page(step.query).results
    except RejectedError as error:
        progress.warn(f"Skipped the title “{entry.title}”: {error}")
        results = []
    [number] = Matcher.of(convert(record)[0] for record in results).match([entry])
    state.searched.add(step.query["search"])
    return [] if number is None else [results[number]]


def _look_up(id: str, harvest: Harvest, client: Client) -> list[Record]:
    """A merged id may redirect or may just be gone. Then its DOI, if that is known, finds the survivor."""
    state, record = harvest.state, client.look_up(id.removeprefix(PREFIX))
    if id in state.missing:
        state.missing.remove(id)
        if record is None and id in harvest.held and (doi := harvest.held[id].work.doi):
            record = client.look_up(f"doi:{doi}")
            state.requests += 1
        survivor = work_id_of(record.id) if record else ""
        if survivor != id:
            state.moved[id] = survivor
    return [record] if record else []


def _report_gaps(survey: Survey, progress: Progress) -> None:
    origin = survey.origin
    if not survey.seeds:
        raise InputError(
            f"OpenAlex has no works on “{origin.topic}”; try fewer or other words."
            if origin.topic
            else "OpenAlex knows none of the entries that were looked up; add DOIs, or start from a topic."
        )
    if unknown := len(survey.unknown):
        waiting = "; growing again will search for more of them" if survey.unsearched() else ""
        progress.warn(
            f"{unknown:,} of the library's {len(origin.entries):,} entries were not found{waiting}."
        )
