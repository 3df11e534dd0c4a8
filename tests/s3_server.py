"""S3 on loopback, by moto. A test module takes the fixture with `from s3_server import s3  # noqa: F401`."""

import logging
import os
import secrets
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field

import pytest
from fsspec.config import conf

DENIED = b"<Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>"


@dataclass
class S3:
    """`url` names an empty bucket. `only` limits the credentials to a prefix, as the usual IAM policy does."""

    bucket: str = field(default_factory=lambda: f"bucket-{secrets.token_hex(4)}")
    only: str | None = None
    read_only: bool = False
    requests: list[tuple[str, str]] = field(default_factory=list)
    """The method and path of each."""

    @property
    def url(self) -> str:
        return f"s3://{self.bucket}"

    @property
    def filesystem(self):
        import s3fs

        return s3fs.S3FileSystem(use_listings_cache=False)

    def allows(self, request) -> bool:
        bucket, _, key = request.path.strip("/").partition("/")
        if self.read_only and request.method not in ("GET", "HEAD"):
            return False
        if self.only is None or (bucket != self.bucket and request.method == "GET"):
            return True
        return (key or request.args.get("prefix", "")).startswith(self.only)


@pytest.fixture
def s3(monkeypatch) -> Iterator[S3]:
    """The server, configured for this process and for those that it starts."""
    import s3fs
    from moto.server import create_backend_app
    from werkzeug import Request, Response
    from werkzeug.serving import make_server

    store, moto, one_at_a_time = S3(), create_backend_app("s3"), threading.Lock()

    @Request.application
    def answer(request):
        store.requests.append((request.method, request.path))
        if not store.allows(request):
            request.get_data()
            return Response(DENIED, 403)
        with one_at_a_time:
            response = Response.from_app(moto, request.environ, buffered=True)
        # Without the right to list the whole bucket, S3 does not tell a missing key from a forbidden one.
        hidden = store.only and response.status_code == 404 and b"NoSuchBucket" not in response.data
        return Response(DENIED, 403) if hidden else response

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server("127.0.0.1", 0, answer, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    for name in [name for name in os.environ if name.startswith(("AWS_", "FSSPEC_S3"))]:
        monkeypatch.delenv(name)
    monkeypatch.delitem(conf, "s3", raising=False)
    for name, value in {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.port}",
        "AWS_ACCESS_KEY_ID": "testing",
        "AWS_SECRET_ACCESS_KEY": "testing",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
    }.items():
        monkeypatch.setenv(name, value)
    s3fs.S3FileSystem.clear_instance_cache()
    try:
        store.filesystem.call_s3("create_bucket", Bucket=store.bucket)
        store.requests.clear()
        yield store
    finally:
        s3fs.S3FileSystem.clear_instance_cache()
        server.shutdown()
        server.server_close()
