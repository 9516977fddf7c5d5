"""Signals that come just as a local worker process starts."""

import multiprocessing.resource_tracker
import multiprocessing.util
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ringlet.report.jobs import Job, Measure, Subject
from ringlet.report.workers import Workers

JOBS = [Job(Subject.of("trivium", Width=width), Measure.CYCLES, runs=1) for width in (16, 32)]
STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@pytest.fixture(autouse=True)
def stops_raise():
    """As they do in the command."""
    handlers = {number: signal.signal(number, signal.default_int_handler) for number in STOPS}
    yield
    for number, handler in handlers.items():
        signal.signal(number, handler)


def as_each_worker_starts(monkeypatch, action):
    """Calls `action` with the process's number, before Python has told the process what to do. Gives those numbers."""
    multiprocessing.resource_tracker.ensure_running()  # which is a process too, but no worker
    spawn, started = multiprocessing.util.spawnv_passfds, []

    def spawn_and_act(*arguments):
        started.append(spawn(*arguments))
        action(started[-1])
        return started[-1]

    monkeypatch.setattr(multiprocessing.util, "spawnv_passfds", spawn_and_act)
    return started


def finished_jobs():
    records = {}
    Workers(2).run(JOBS, records.__setitem__)
    return set(records)


@pytest.mark.parametrize("number", STOPS)
def test_a_request_to_stop_leaves_no_worker_behind(number, monkeypatch, capfd):
    started = as_each_worker_starts(monkeypatch, lambda _: signal.raise_signal(number))
    with pytest.raises(KeyboardInterrupt):
        finished_jobs()
    assert started
    assert [worker for worker in started if Path(f"/proc/{worker}").exists()] == []
    assert capfd.readouterr().err == ""
    assert signal.getsignal(number) is signal.default_int_handler


def test_a_worker_never_answers_ctrl_c_itself(monkeypatch):
    started = as_each_worker_starts(monkeypatch, lambda worker: os.kill(worker, signal.SIGINT))
    assert finished_jobs() == set(JOBS)
    assert started


def test_another_thread_can_start_workers():
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(finished_jobs).result() == set(JOBS)
