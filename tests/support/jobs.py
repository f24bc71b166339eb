"""Jobs for `run_apart`. They live here because another process must be able to import them."""

import multiprocessing
import os
import time

from sidecite.engine.errors import InputError


def parenting(progress):
    progress.report("Working", 0.5)
    progress.warn("Careful.")
    child = multiprocessing.get_context("spawn").Process()
    child.start()
    child.join()
    return os.getpid() if child.exitcode == 0 else None


def refusing(progress):
    raise InputError("No good.")


def dying(progress):
    os._exit(1)


def endless(receipt, progress):
    try:
        while True:
            progress.report("Working")
            time.sleep(0.01)
    finally:
        receipt.touch()


def deaf(progress):
    progress.report("Working")
    time.sleep(600)
