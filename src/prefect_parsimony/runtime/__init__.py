"""The process that the work runs in: its threads, its imports, and its access to a Prefect server."""
