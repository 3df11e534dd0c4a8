"""Folds of costly estimators in worker processes."""

import os
import subprocess
import sys
import threading
import time

import numpy as np
import psutil
import pytest
from sklearn.ensemble import RandomForestRegressor

from prefect_parsimony.engines.sklearn import workers

X = np.random.default_rng(0).normal(size=(40, 2))


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(workers, "cores", lambda: 1)
    monkeypatch.setattr(workers, "_WORTH_SENDING", 0)
    monkeypatch.setattr(workers, "_WORTH_STARTING", 0)
    own = workers.Workers()
    own._are_ready(1, 1)
    own._started.result()
    yield own
    own._processes.shutdown()


def test_a_worker_fits_what_this_process_would_and_leaves_it_the_rest(eager, monkeypatch):
    class Telling(RandomForestRegressor):
        def fit(self, matrix, y):
            self.process_ = os.getpid()
            return super().fit(matrix, y)

    def fits(estimator):
        monkeypatch.setattr(workers, "IDLE", np.inf)
        with eager._own_turn:  # as if this process were busy with another fold
            return list(eager.map(lambda fold: eager.fit(estimator(), X[fold:], X[fold:, 0]), range(3)))

    found = fits(lambda: Telling(3, random_state=0))
    assert [each.process_ == os.getpid() for each in found] == [True, False, False]
    for fold, each in enumerate(found):
        assert (each.predict(X) == Telling(3, random_state=0).fit(X[fold:], X[fold:, 0]).predict(X)).all()

    def unsendable():
        estimator = Telling(3)
        estimator.lock = threading.Lock()
        return estimator

    assert {each.process_ for each in fits(unsendable)} == {os.getpid()}


def test_quick_fits_start_no_worker():
    own = workers.Workers()
    assert list(own.map(abs, range(1_000))) == list(range(1_000))
    assert own._processes is None


def test_no_worker_outlives_a_killed_parent():
    program = (
        "import time\nfrom prefect_parsimony.engines.sklearn import workers\nworkers.cores = lambda: 1\n"
        "workers.IDLE = 600\nown = workers.Workers()\nown._start()\nown._started.result()\n"
        "print(flush=True)\ntime.sleep(600)"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children()
        parent.kill()
    assert children
    deadline = time.monotonic() + 60
    while any(map(is_alive, children)) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not any(map(is_alive, children))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
