"""Settings for the tests that run inside pytest's own process. TEST_DATABASE=postgresql runs them on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

from tests.support.processes import is_site_setting, missing_programs
from tests.support.services import Postgres

for name in [name for name in os.environ if is_site_setting(name)]:
    del os.environ[name]
os.environ["UNO_DATA_DIR"] = tempfile.mkdtemp(prefix="unosite-test-")
atexit.register(shutil.rmtree, os.environ["UNO_DATA_DIR"], ignore_errors=True)
os.environ["UNO_SITE_URL"] = "http://uno.test"

# Without the program, conftest.py skips the tests and says so.
if os.environ.get("TEST_DATABASE") == "postgresql" and not missing_programs("postgres"):
    _postgres = Postgres()
    atexit.register(_postgres.remove)
    os.environ["DATABASE_URL"] = _postgres.new_database()

from unosite.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
