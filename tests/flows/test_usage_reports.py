"""What the manual says of Prefect's usage reports. Nothing here lets Prefect send one."""

import os
import subprocess
import sys

import pytest

from prefect_parsimony import cli


@pytest.mark.parametrize(("asked", "silenced"), [("", "1"), ("false", "1"), ("true", None)])
def test_the_command_silences_the_library_unless_reports_are_asked_for(asked, silenced, monkeypatch):
    seen = []
    monkeypatch.setattr(os, "environ", {"PREFECT_SERVER_ANALYTICS_ENABLED": asked})
    monkeypatch.setattr(cli.schema, "handle", lambda arguments: seen.append(os.environ.get("DO_NOT_TRACK")) or 0)
    assert (cli.main(["schema"]), seen) == (0, [silenced])


def test_neither_the_command_s_start_nor_loading_a_model_imports_prefect():
    """Its first event is queued on import, so the command must set the variable before that."""
    code = (
        "import sys; from prefect_parsimony import cli, load_model; cli.build_parser(); print('prefect' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
