"""A real Dask cluster of two worker processes, on loopback."""

import os
import signal
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster
from distributed.diagnostics.plugin import SchedulerPlugin
from projects import comparable
from services import free_port
from stores import Stores, column, rows_of

from prefect_parsimony import ParsimonyError, select
from prefect_parsimony.flows import progress
from prefect_parsimony.flows.cluster import check_cluster

pytestmark = pytest.mark.usefixtures("quick_reports")


class Killer(SchedulerPlugin):
    """Kills the worker that has just finished the first batch, while others are still assigned to it."""

    def __init__(self, pids):
        self.pids, self.killed, self.shipped = pids, None, set()

    def transition(self, key, start, finish, *args, worker=None, **kwargs):
        if str(key).startswith("loads"):
            self.shipped.add(key)
        elif (start, finish) == ("processing", "memory") and not self.killed:
            self.killed = self.pids[worker]
            os.kill(self.killed, signal.SIGKILL)


class Listeners:
    """Notes every address on which this process or a new child listens, while the batches run."""

    def __init__(self):
        self.older, self.addresses = set(psutil.Process().children(recursive=True)), {}

    def begin(self, step, total=None):
        pass

    def tell(self, message):
        pass

    def advance(self, amount):
        for process in {psutil.Process(), *psutil.Process().children(recursive=True)} - self.older:
            for connection in process.net_connections():
                if connection.status == psutil.CONN_LISTEN:
                    self.addresses.setdefault(process.pid, set()).add(connection.laddr.ip)


def test_the_record_is_that_of_threads_even_if_a_worker_is_killed(project, server):
    project.write_spec(assess=True)
    loopback = dict.fromkeys(("dashboard_address", "worker_dashboard_address"), "127.0.0.1:0")
    with (
        LocalCluster(host="127.0.0.1", n_workers=2, threads_per_worker=1, **loopback) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        cluster.scheduler.add_plugin(killer := Killer(client.run(os.getpid)))
        record = project.run(dask=cluster.scheduler_address)
        shipped = len(killer.shipped)
        stores = Stores.create(project.folder / "stores")
        stores.run()
        summary = stores.run(stores.write_data("a", rows_of("b", rows=20), "d"), dask=cluster.scheduler_address)
    assert column(summary, "action") == {"a": "keep", "b": "hold", "c": None, "d": "first"}
    assert comparable(summary.segments.record("a")) == comparable(select(stores.spec).segments.record("a"))
    assert killer.killed
    assert (shipped, len(killer.shipped)) == (1, 2), "the data is sent once for all batches and replays"
    assert comparable(record) == comparable(select(project.spec))


@pytest.mark.skipif(not Path("/proc").exists(), reason="listing sockets needs privileges elsewhere")
def test_a_local_cluster_listens_on_loopback_only(project, server):
    with progress.reporting_to(heard := Listeners()):
        record = project.run(dask="local")
    assert comparable(record) == comparable(select(project.spec))
    assert len(heard.addresses) >= 3, "the scheduler and two workers"
    assert set().union(*heard.addresses.values()) == {"127.0.0.1"}


def test_a_scheduler_that_does_not_answer_is_named(project, server):
    import dask

    address = f"tcp://127.0.0.1:{free_port()}"
    with dask.config.set({"distributed.comm.timeouts.connect": "200ms"}), pytest.raises(ParsimonyError, match=address):
        project.run(dask=address)


def test_remote_workers_need_a_server_that_they_can_reach():
    with pytest.raises(ParsimonyError, match="PREFECT_API_URL"):
        check_cluster("tcp://scheduler.invalid:8786")  # only the text is looked at
    check_cluster("localhost:8786")
