"""Run folders as a memory: what was decided, and which models are in force.

A `History` is a spec's folder, to which runs are added. A `Snapshot` reads it, and has a `Ledger` for each segment.
A job without `by` has one segment, so `acts`, `listing` and `overview` serve both kinds of job.
"""

from prefect_parsimony.production.history.ownership import AnotherJob
from prefect_parsimony.production.history.provenance import Provenance
from prefect_parsimony.production.history.run_folder import StoredRun
from prefect_parsimony.production.history.snapshot import Snapshot
from prefect_parsimony.production.history.spec_folder import History
from prefect_parsimony.production.storage.place import Place, StorageError

__all__ = ["AnotherJob", "History", "Place", "Provenance", "Snapshot", "StorageError", "StoredRun"]
