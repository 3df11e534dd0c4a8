"""A fitted model's version, which is the id of the run that fitted it.

A run may fit two models: the one that it leaves in force, and a proposal. The proposal's version has a suffix, so that
a bare id always means the model that the run's folder gives.
"""

import hashlib
import re
from collections.abc import Mapping

RUN_ID = re.compile(r"\d{8}T\d{6}\.\d{3}Z-[0-9a-f]+")
SUFFIXED = re.compile(rf"({RUN_ID.pattern})-(proposal|[0-9a-f]{{8}})")


def proposal_of(run_id: str) -> str:
    return f"{run_id}-proposal"


def run_of(version: str) -> str:
    return found[1] if (found := SUFFIXED.fullmatch(version)) else version


def named(model: object, version: str | None) -> str:
    """A record of an earlier format has no version."""
    return f"{model} (version {version})" if version else str(model)


def joint_version(versions: Mapping[str, str]) -> str:
    """Of the models of several segments: the one that they share, or else the newest run and a digest of all."""
    if len(distinct := set(versions.values())) == 1:
        return distinct.pop()
    listed = " ".join(versions[label] for label in sorted(versions))
    return f"{run_of(max(distinct))}-{hashlib.sha256(listed.encode()).hexdigest()[:8]}"
