import pytest
from s3_server import s3  # noqa: F401

from prefect_parsimony.history import History, Place, StorageError


@pytest.fixture
def store(s3, monkeypatch, tmp_path):  # noqa: F811
    monkeypatch.setenv("HOME", str(tmp_path))
    return s3


def test_a_mistyped_bucket_is_an_error_and_is_not_created(store):
    with pytest.raises(StorageError, match="There is no bucket 'mistyped'"):
        History.of("job", "s3://mistyped/runs").check_writable()
    with pytest.raises(StorageError, match="There is no bucket 'mistyped'"):
        Place.at("s3://mistyped/predictions.csv").write(b"1")
    assert ("PUT", "/mistyped") not in store.requests
    assert not store.filesystem.exists("mistyped")


@pytest.mark.parametrize("only", [None, "team/"])
def test_a_missing_bucket_is_not_an_empty_prefix(only, store):
    store.only = only
    Place.at(f"{store.url}/team/inbox").require_folder()
    assert Place.at(f"{store.url}/team/inbox").entries() == {}
    for missing in ("s3://mistyped", "s3://mistyped/team/inbox"):
        with pytest.raises(StorageError, match="There is no bucket 'mistyped'"):
            Place.at(missing).require_folder()


def test_a_local_folder_has_to_be_there(tmp_path):
    Place.at(tmp_path).require_folder()
    (tmp_path / "file").touch()
    for name in ("absent", "file"):
        with pytest.raises(StorageError, match="There is no folder"):
            Place.at(tmp_path / name).require_folder()
    with pytest.raises(StorageError, match="Cannot write"):
        History.of("job", tmp_path / "file").check_writable()


def test_a_place_that_cannot_be_written_is_found_by_a_probe_that_leaves_nothing(store):
    store.only = "team/"
    history = History.of("job", f"{store.url}/team/runs")
    history.check_writable()
    assert history.place.entries() == {}
    with pytest.raises(StorageError, match="Permission denied"):
        History.of("job", f"{store.url}/others/runs").check_writable()
    store.read_only = True
    with pytest.raises(StorageError, match="Permission denied"):
        history.check_writable()


def test_only_one_conditional_write_succeeds(store):
    file = Place.at(f"{store.url}/file")
    assert [file.create(b"first"), file.create(b"second"), file.read()] == [True, False, b"first"]
    assert file.create(b"first"), "a request that was sent twice has still succeeded"
