"""The former name of `render_worker`."""

from prefect_parsimony.reports.render_worker import rendered as printed
from prefect_parsimony.reports.render_worker import warming

__all__ = ["printed", "warming"]
