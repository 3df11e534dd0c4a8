"""The guided search: climbs from several starts, a proof where one is affordable, and proposed interactions."""

from prefect_parsimony.selection.search.guided.search import Guided

__all__ = ["Guided"]
