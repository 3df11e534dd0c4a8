"""In an Azure URL, what stands before the @ is a container and no credential."""

import pytest

from prefect_parsimony import ParsimonyError
from prefect_parsimony.flows.deployment import storable
from prefect_parsimony.schema.redaction import redact

ACCOUNT = "account.dfs.core.windows.net"


@pytest.mark.parametrize(
    "location",
    [
        *(f"{scheme}://my-data@{ACCOUNT}/runs" for scheme in ("abfs", "abfss", "ABFSS", "az", "wasb", "wasbs")),
        f"abfss://data@{ACCOUNT}",
        f"abfss://data@{ACCOUNT}/06:00/a@b.csv",
        "wasbs://$root@account.blob.core.windows.net/a.csv",
        "abfss://My_Workspace@onelake.dfs.fabric.microsoft.com/house.Lakehouse/Files/a.csv",
        f"zip://a.csv::abfss://data@{ACCOUNT}/a.zip",
    ],
)
def test_a_container_is_kept(location):
    assert redact(location) == storable(location) == location


@pytest.mark.parametrize(
    ("location", "expected"),
    [
        (f"abfss://data@{ACCOUNT}/a.csv?sv=1&sig=secret", f"abfss://data@{ACCOUNT}/a.csv"),
        (f"abfss://account:secret@{ACCOUNT}/a.csv", f"abfss://{ACCOUNT}/a.csv"),
        (f"abfss://bob@corp:secret@{ACCOUNT}/a.csv", f"abfss://{ACCOUNT}/a.csv"),
        (f"abfss://U2VjcmV0+a2V5==@{ACCOUNT}/a.csv", f"abfss://{ACCOUNT}/a.csv"),
        (f"https://token@{ACCOUNT}/a.csv", f"https://{ACCOUNT}/a.csv"),
    ],
)
def test_a_credential_still_goes(location, expected):
    assert redact(location) == expected
    with pytest.raises(ParsimonyError, match="holds credentials"):
        storable(location)
