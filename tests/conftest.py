import atexit
import os
import runpy
import shutil
import tempfile
from pathlib import Path

import certifi
from hypothesis import HealthCheck, settings

# Before Prefect is imported: no test may reach the developer's own server, profile or database.
for name in [name for name in os.environ if name.startswith("PREFECT_")]:
    del os.environ[name]
os.environ["PREFECT_HOME"] = tempfile.mkdtemp(prefix="prefect-home-")
os.environ["PREFECT_SERVER_ANALYTICS_ENABLED"] = "false"
os.environ["DO_NOT_TRACK"] = "1"
# Every client of Prefect loads all root certificates, though the tests' servers have no TLS. One is quicker.
ONE_ROOT = Path(os.environ["PREFECT_HOME"], "root.pem")
ONE_ROOT.write_text("".join(certifi.contents().partition("-----END CERTIFICATE-----")[:2]))
os.environ["PREFECT_API_SSL_CERT_FILE"] = str(ONE_ROOT)
# The cores are taken by other tests, and a thread of OpenBLAS or OpenMP spins while it waits for its fellows.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
STARTUP = Path(__file__).with_name("startup")
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(STARTUP), os.environ.get("PYTHONPATH")]))
runpy.run_path(str(STARTUP / "sitecustomize.py"))
atexit.register(shutil.rmtree, os.environ["PREFECT_HOME"], ignore_errors=True)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=25, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

pytest_plugins = ["databases", "projects", "services"]
