import pytest

from prefect_parsimony.data.reading import remote


@pytest.fixture(autouse=True)
def no_wait_between_retries(monkeypatch):
    monkeypatch.setattr(remote, "FIRST_WAIT_SECONDS", 0)
