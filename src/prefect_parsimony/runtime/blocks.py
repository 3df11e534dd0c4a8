"""Credentials from Prefect blocks. Prefect, and a block's own package, are imported only when one is named."""

import asyncio
import re
from datetime import UTC, datetime, timedelta
from importlib import import_module
from typing import Any, NamedTuple

from prefect_parsimony.runtime.embedded import any_server
from prefect_parsimony.schema.errors import DataError


class _Kind(NamedTuple):
    module: str
    name: str
    extra: str | None


SECRET, CONNECTOR = "secret", "sqlalchemy-connector"
_KINDS = {
    SECRET: _Kind("prefect.blocks.system", "Secret", None),
    CONNECTOR: _Kind("prefect_sqlalchemy", "SqlAlchemyConnector", "sqlalchemy"),
    "aws-credentials": _Kind("prefect_aws", "AwsCredentials", "aws"),
    "minio-credentials": _Kind("prefect_aws", "MinIOCredentials", "aws"),
}
_BEFORE_URL = re.compile(r"((?:aws|minio)-credentials)/([\w-]+)::")
# botocore renews 15 minutes before this, so keys are used for 5 minutes, and an assumed role lasts 15 at the least.
_STATED_LIFE = timedelta(minutes=20)


def load(name: str, *kinds: str) -> Any:
    """The block of that name, of the first of `kinds` that has one. Raises `DataError`, which quotes no secret."""
    from prefect import get_client
    from prefect.exceptions import ObjectNotFound

    with any_server():
        for kind in kinds:
            module, title, extra = _KINDS[kind]
            try:
                with get_client(sync_client=True) as client:
                    client.read_block_document_by_name(name, kind, include_secrets=False)
                return getattr(import_module(module), title).load(name, _sync=True)
            except ObjectNotFound:
                continue
            except ImportError:
                raise DataError(
                    f"The {title} block {name!r} needs prefect-parsimony[{extra}], which is not installed."
                ) from None
            except Exception as error:  # the client raises its HTTP library's errors, and pydantic's quote the values
                raise DataError(
                    f"Cannot load the {title} block {name!r} from Prefect ({type(error).__name__})."
                ) from None
    raise DataError(f"Prefect has {' and '.join(f'no {_KINDS[kind].name} block {name!r}' for kind in kinds)}.")


def without_block(location: str) -> str:
    return location[found.end() :] if (found := _BEFORE_URL.match(location)) else location


def with_credentials(location: str) -> tuple[str, dict[str, Any]]:
    """A URL, and fsspec's options for it: `aws-credentials/NAME::s3://...` takes them from that block."""
    if not (found := _BEFORE_URL.match(location)):
        return location, {}
    url = without_block(location)
    if not url.startswith(("s3://", "s3a://")):
        raise DataError(f"The block {found[1]}/{found[2]} is for S3, so an s3:// address must follow it.")
    block = load(found[2], found[1])
    client = block.aws_client_parameters.get_params_override()
    config = dict(block.aws_client_parameters.config or {})
    client.pop("config", None)
    if block.region_name:
        client["region_name"] = block.region_name
    return url, {
        "session": _session(block),
        "client_kwargs": client,
        "config_kwargs": config,
        "skip_instance_cache": True,
    }


def _session(block: Any) -> Any:
    """It asks the block again from time to time, since a run or `serve` can outlast an assumed role."""
    from aiobotocore.credentials import AioCredentialResolver, AioDeferredRefreshableCredentials
    from aiobotocore.session import AioSession

    async def renew() -> dict[str, str | None]:
        keys = await asyncio.to_thread(lambda: block.get_boto3_session().get_credentials().get_frozen_credentials())
        expiry = (datetime.now(UTC) + _STATED_LIFE).isoformat()
        return {
            "access_key": keys.access_key,
            "secret_key": keys.secret_key,
            "token": keys.token,
            "expiry_time": expiry,
        }

    class FromBlock:
        METHOD = "prefect-block"

        async def load(self) -> Any:
            return AioDeferredRefreshableCredentials(renew, self.METHOD)

    session = AioSession()
    session.register_component("credential_provider", AioCredentialResolver([FromBlock()]))
    return session
