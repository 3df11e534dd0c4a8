"""What a spec's deployments and runs are called in Prefect."""

import re
from datetime import UTC, datetime

SELECTION, SCORING, MONITORING, REVIEW = FLOWS = "select-model", "score-model", "monitor-model", "review-model"


def deployment_name(spec_name: str) -> str:
    """Prefect bars some characters from names, and takes `.py` for a file's ending."""
    return re.sub(r"[%&<>/]|\.(?=py$)", lambda found: f"_{ord(found[0]):x}", spec_name)


def run_prefix(spec_name: str) -> str:
    return f"{spec_name} · "


def run_name(spec_name: str) -> str:
    return f"{run_prefix(spec_name)}{datetime.now(UTC):%Y-%m-%d %H:%M}"
