import atexit
import os
import shutil
import tempfile

os.environ["MIMO_HOME"] = tempfile.mkdtemp(prefix="mimo-test-")
atexit.register(shutil.rmtree, os.environ["MIMO_HOME"], ignore_errors=True)
# Playwright's synchronous API keeps an event loop running in the test's thread.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
# No test may reach a real judge.
for name in [name for name in os.environ if name.startswith(("OPENAI_", "CHAT_", "MIMO_JUDGE_"))]:
    del os.environ[name]
# Nor a team's real database or queues.
for name in ("DATABASE_URL", "REDIS_URL"):
    os.environ.pop(name, None)

from mimo_site.settings import *  # noqa: E402, F403
from mimo_site.settings import DATABASES, MIMO_HOME  # noqa: E402

# On disk and in WAL mode, as in the product.
DATABASES["default"]["TEST"] = {"NAME": MIMO_HOME / "console.sqlite3"}
DATABASES["default"]["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
