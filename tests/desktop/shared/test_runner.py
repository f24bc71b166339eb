import threading

from sidecite.desktop.shared import Lane
from sidecite.engine.errors import CancelledError, InputError


def test_work_runs_elsewhere_and_answers_on_the_ui_thread(context, settle):
    threads = []
    context.runner.start(
        lambda _: threading.get_ident(), lambda there: threads.extend([there, threading.get_ident()])
    )
    settle()
    assert threads[0] != threads[1] == threading.get_ident()


def test_a_stale_answer_is_dropped_even_if_it_arrives_last(context, settle):
    answers, started, gate = [], threading.Event(), threading.Event()
    context.runner.start(lambda _: (started.set(), gate.wait()), answers.append, key="k", lane=Lane.LONG)
    started.wait()
    context.runner.start(
        lambda _: "new", lambda word: (answers.append(word), gate.set()), key="k", lane=Lane.LONG
    )
    settle()
    assert answers == ["new"]


def test_a_job_reports_progress_and_stops_when_cancelled(context, settle):
    def endless(progress):
        while not threading.Event().wait(0.005):
            progress.report("Counting", 0.5)

    reports, errors = [], []
    job = context.runner.start(
        endless, progress=lambda *report: (reports.append(report), job.cancel()), failed=errors.append
    )
    settle()
    assert reports[0] == ("Counting", 0.5)
    assert isinstance(errors[0], CancelledError)


def test_errors_that_nobody_handles_reach_the_user(context, settle):
    def refuse(_):
        raise InputError("No such file.")

    messages = []
    context.error.connect(messages.append)
    context.runner.start(refuse)
    context.runner.start(lambda _: 1 / 0)
    settle()
    assert messages[0] == "No such file."
    assert "ZeroDivisionError" in messages[1]


def test_closing_finishes_the_writes_that_are_waiting(context):
    written = []
    for number in range(20):
        context.runner.start(
            lambda _, n=number: (threading.Event().wait(0.001), written.append(n)), lane=Lane.WRITE
        )
    context.close()
    assert written == list(range(20))
