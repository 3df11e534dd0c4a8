"""Time select() with the assessment on: each example, and 4,096 Gaussian subsets.

python benchmarks/assessed.py
"""

import time
from pathlib import Path

from jobs import Job

from prefect_parsimony import select

if __name__ == "__main__":
    subsets = Job("gaussian", 1_000, 12)
    jobs = {spec.parent.name: (spec, None) for spec in sorted(Path(__file__).parents[1].glob("examples/*/spec.yaml"))}
    jobs["4,096 subsets, 1,000 rows"] = (subsets.spec() | {"cv": {}, "assess": True}, subsets.table())
    for name, (spec, table) in jobs.items():
        start = time.perf_counter()
        record = select(spec, table)
        print(
            f"{name}: {time.perf_counter() - start:.1f} s, with {record.estimate.outer_folds} outer folds and "
            f"{record.stability.samples} half-samples"
        )
