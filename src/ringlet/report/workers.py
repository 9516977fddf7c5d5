"""Where jobs run: in this process, in local ones, or on a Dask cluster."""

import logging
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from threading import current_thread, main_thread
from typing import Any, NoReturn

from ringlet.errors import RingletError, ToolError, UsageError
from ringlet.progress import track
from ringlet.report.jobs import Job, Record, perform

log = logging.getLogger(__name__)

MAX_PROCESSES = 256

_CONNECT_SECONDS = 10

#: Each job as it ends, and a call that gives its record or raises its error.
_Ended = Iterator[tuple[Job, Callable[[], Record]]]


@dataclass(frozen=True)
class Workers:
    """Local `processes`, by default one for each CPU, or those of the Dask `scheduler` at this address."""

    processes: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.processes is not None and self.scheduler is not None:
            raise UsageError("--jobs is for local processes, so it does not go with --scheduler")
        if self.processes is not None and not 1 <= self.processes <= MAX_PROCESSES:
            raise UsageError(f"--jobs must be from 1 to {MAX_PROCESSES}")

    def run(self, jobs: Sequence[Job], keep: Callable[[Job, Record], object]) -> None:
        """Give each record to `keep` as it comes. A job that fails does not stop the others, and is raised last."""
        failures = []
        with self._start(jobs) as ended:
            for count, (job, result) in enumerate(track(ended, "measurements", len(jobs)), 1):
                try:
                    record = result()
                    if not job.made(record):
                        raise ToolError("it was measured with other sources or tools than those here")
                except RingletError as error:
                    failures.append(f"{job}: {error}")
                    log.info("%d of %d failed: %s", count, len(jobs), failures[-1])
                else:
                    keep(job, record)
                    log.info("%d of %d done: %s", count, len(jobs), job)
        if failures:
            raise ToolError(f"{len(failures)} of {len(jobs)} jobs failed, the first being {failures[0]}")

    @contextmanager
    def _start(self, jobs: Sequence[Job]) -> Iterator[_Ended]:
        processes = min(self.processes or os.cpu_count() or 1, len(jobs))
        if self.scheduler is not None and jobs:
            yield from _on_cluster(jobs, self.scheduler)
        elif processes > 1:
            yield from _on_processes(jobs, processes)
        else:
            yield ((job, partial(perform, job)) for job in jobs)


def _on_processes(jobs: Sequence[Job], processes: int) -> Iterator[_Ended]:
    others = set(multiprocessing.active_children())
    # Only this process answers Ctrl-C, and it then ends the workers.
    with ProcessPoolExecutor(
        processes, multiprocessing.get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN)
    ) as pool:
        try:
            with _signals_held():  # submitting is what starts the workers
                futures = {pool.submit(_perform_until_stopped, job): job for job in jobs}
            yield ((futures[future], future.result) for future in as_completed(futures))
        except BrokenProcessPool:
            raise ToolError("a worker process died, perhaps for lack of memory; try fewer --jobs") from None
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


@contextmanager
def _signals_held() -> Iterator[None]:
    """Put off a request to stop until the end. If it came while a worker was starting, that one would be left behind.

    A worker also starts with Ctrl-C blocked, since it cannot ignore that until its imports are done.
    """
    held: list[int] = []
    # Handlers run only in the main thread, so no other can be interrupted.
    stops = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP) if current_thread() is main_thread() else ()
    handlers = {
        number: signal.signal(number, lambda came, _: held.append(came))
        for number in stops
        if callable(signal.getsignal(number))
    }
    blocked_before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked_before)
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if held:
            signal.raise_signal(held[0])


def _perform_until_stopped(job: Job) -> Record:
    """Termination unwinds the job first, which ends its tool and removes its partial build."""

    def stop(*_: object) -> NoReturn:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        raise KeyboardInterrupt

    signal.signal(signal.SIGTERM, stop)
    try:
        return perform(job)
    except KeyboardInterrupt:
        os._exit(1)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _on_cluster(jobs: Sequence[Job], address: str) -> Iterator[_Ended]:
    try:
        import distributed
    except ImportError:
        raise ToolError('--scheduler needs the extra "dask" (in a clone, pip install ".[dask]")') from None
    dask: Any = distributed  # its calls have no annotations
    if not address.strip():
        raise UsageError("--scheduler needs an address, such as tcp://HOST:8786")
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, OverflowError) as error:
        raise UsageError(f"no Dask scheduler at {address[:80]!r}: {str(error).partition(chr(10))[0]}") from None

    def result(future: Any) -> Record:
        try:
            return dict(future.result())
        except RingletError:
            raise
        except Exception as error:  # a lost worker or scheduler, or a worker without Ringlet
            raise ToolError(f"on the cluster, {type(error).__name__}: {str(error).partition(chr(10))[0]}") from error

    with client:
        if not client.nthreads():
            log.warning("The cluster has no workers yet; waiting for one")
        futures = {client.submit(perform, job, pure=False): job for job in jobs}
        ended = dask.as_completed(futures, loop=client.loop)
        yield ((futures[future], partial(result, future)) for future in ended)
