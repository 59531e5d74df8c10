"""Every setting comes from the environment; docs/settings.md describes them."""

from pathlib import Path
from typing import Any

import platformdirs

from mimo_site import environment
from mimo_site.home import secret_key

env = environment.Environment()

# A wheel holds templates/, static/ and data/ inside this package; a checkout holds them beside it.
_PACKAGE = Path(__file__).resolve().parent
ASSETS_DIR = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

MIMO_HOME = (
    Path(env.str("MIMO_HOME", "") or platformdirs.user_data_dir("mimo-console")).expanduser().resolve()
)

MIMO_CACHE_DIR = Path(
    env.str("MIMO_CACHE_DIR", "") or platformdirs.user_cache_dir("mimo-console")
).expanduser()
MIMO_ENGINE_DIR: str = env.str("MIMO_ENGINE_DIR", "")
MIMO_ENGINE_NAME: str = env.str("MIMO_ENGINE_NAME", "")
MIMO_ENGINE_ADDRESS: str = env.str("MIMO_ENGINE_ADDRESS", "")
MIMO_ENGINE_CERTS: str = env.str("MIMO_ENGINE_CERTS", "")
MIMO_BASE_IMAGE: str = env.str("MIMO_BASE_IMAGE", "debian:bookworm-slim")
MIMO_HELPER_BASE_IMAGE: str = env.str("MIMO_HELPER_BASE_IMAGE", MIMO_BASE_IMAGE and "debian:trixie-slim")
MIMO_SPARE_DISK_MB: int = env.int("MIMO_SPARE_DISK_MB", 1024)

MIMO_SANDBOX_CPUS: float = env.float("MIMO_SANDBOX_CPUS", 2)
MIMO_SANDBOX_MEMORY_MB: int = env.int("MIMO_SANDBOX_MEMORY_MB", 4096)
MIMO_SANDBOX_DISK_MB: int = env.int("MIMO_SANDBOX_DISK_MB", 10240)
MIMO_SANDBOX_PROCESSES: int = env.int("MIMO_SANDBOX_PROCESSES", 2048)
MIMO_MAX_SANDBOXES: int = env.int("MIMO_MAX_SANDBOXES", 8)
MIMO_MAX_API_SANDBOXES: int = env.int("MIMO_MAX_API_SANDBOXES", max(1, MIMO_MAX_SANDBOXES - 2))
MIMO_IDLE_MINUTES: float = env.float("MIMO_IDLE_MINUTES", 30)
MIMO_API_IDLE_MINUTES: float = env.float("MIMO_API_IDLE_MINUTES", 15)
MIMO_CLAIM_HOURS: float = env.float("MIMO_CLAIM_HOURS", 24)
MIMO_IMAGE_KEEP_DAYS: float = env.float("MIMO_IMAGE_KEEP_DAYS", 7)
MIMO_GRADING_WORKERS: int = env.int("MIMO_GRADING_WORKERS", 2)
MIMO_AUDIT_WORKERS: int = max(1, env.int("MIMO_AUDIT_WORKERS", 2))
MIMO_JUDGE_MODEL: str = env.str("MIMO_JUDGE_MODEL", "").strip() or "gpt-5-mini"
MIMO_MUSIC_JUDGE_MODEL: str = env.str("MIMO_MUSIC_JUDGE_MODEL", "").strip() or "gpt-5.5"
MIMO_JUDGE_TIMEOUT_SECONDS: float = env.float("MIMO_JUDGE_TIMEOUT_SECONDS", 180)
MIMO_JUDGE_PARALLEL: int = max(1, env.int("MIMO_JUDGE_PARALLEL", 8))
MIMO_REVIEWERS_PER_ITEM: int = max(1, env.int("MIMO_REVIEWERS_PER_ITEM", 1))

DATABASE_URL: str = env.str("DATABASE_URL", "")
REDIS_URL: str = env.str("REDIS_URL", "")
MIMO_TEAM = bool(DATABASE_URL and REDIS_URL)
environment.check_services(DATABASE_URL, REDIS_URL)

try:
    MIMO_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
    SECRET_KEY = env.str("MIMO_SECRET_KEY", "") or secret_key(MIMO_HOME)
except OSError as error:
    raise environment.BadSetting(f"MIMO_HOME must be a folder that this user can write to: {error}") from None
DEBUG = env.bool("MIMO_DEBUG", False)

_public = environment.public_address(env.str("MIMO_URL", ""))
_secure = bool(_public and _public.is_secure)
MIMO_URL: str = _public.origin if _public else ""
ALLOWED_HOSTS = [*environment.LOOPBACK_HOSTS, *env.list("MIMO_ALLOWED_HOSTS", default=[])]
CSRF_TRUSTED_ORIGINS = env.list("MIMO_TRUSTED_ORIGINS", default=[])
if _public:
    ALLOWED_HOSTS.append(_public.host)
    CSRF_TRUSTED_ORIGINS.append(MIMO_URL)
MIMO_PROXY_COUNT: int = max(0, env.int("MIMO_PROXY_COUNT", int(_secure)))  # `serve` has no TLS of its own
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _secure
if _secure:
    SECURE_SSL_HOST = MIMO_URL.removeprefix("https://")
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
_has_proxy = _secure or MIMO_PROXY_COUNT or set(CSRF_TRUSTED_ORIGINS) - {MIMO_URL}
LOOPBACK_ONLY = not _has_proxy and set(ALLOWED_HOSTS) == set(environment.LOOPBACK_HOSTS)
if LOOPBACK_ONLY:
    # These four ask for TLS, and no request crosses a network. Naming any other address brings them back.
    SILENCED_SYSTEM_CHECKS = ["security.W004", "security.W008", "security.W012", "security.W016"]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "mimo_site",
    "apps.accounts",
    "apps.jobs",
    "apps.tasks",
    "apps.sandboxes",
    "apps.grading",
    "apps.episodes",
    "apps.reviews",
    "apps.api",
    "apps.api.ors",
    "apps.lab",
    "apps.operations",
]

MIDDLEWARE = [
    "mimo_site.health.HealthMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "apps.accounts.middleware.SignInRequiredMiddleware",
    "apps.accounts.middleware.LastSeenMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "apps.episodes.middleware.AssessmentFirstMiddleware",
    "mimo_site.policy.ContentPolicyMiddleware",
    "mimo_site.full_disk.FullDiskMiddleware",
]

ROOT_URLCONF = "mimo_site.urls"
ASGI_APPLICATION = "mimo_site.asgi.application"
CHANNEL_LAYERS: dict[str, Any] = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
if REDIS_URL:
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [REDIS_URL]},
    }

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

DATABASES: dict[str, dict[str, Any]] = {
    "default": {
        "ENGINE": "mimo_site.sqlite",
        "NAME": MIMO_HOME / "console.sqlite3",
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA cache_size=-16000",
        },
    }
}
if DATABASE_URL:
    DATABASES["default"] = env.db_url_config(DATABASE_URL, engine="mimo_site.postgres")
    DATABASES["default"].setdefault("OPTIONS", {})["pool"] = {
        "max_size": max(2, env.int("MIMO_DATABASE_CONNECTIONS", 10))
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEDIA_ROOT = Path(env.str("MIMO_FILES_DIR", "") or MIMO_HOME / "files").expanduser().resolve()
STORAGES = {
    "default": environment.storage(env.str("MIMO_STORAGE_BACKEND", ""), env.str("MIMO_STORAGE_OPTIONS", "")),
    "staticfiles": {"BACKEND": "mimo_site.assets.StampedStaticFiles"},
}
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * 2**20

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_MAX_AGE = 0 if DEBUG else 365 * 86400  # every address holds a hash of its file

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "accounts:sign_in"
LOGIN_REDIRECT_URL = "home"
# Cookies ignore the port, so Django's default names would clash with other sites on localhost.
SESSION_COOKIE_NAME = "mimo_session"
CSRF_COOKIE_NAME = "mimo_csrf"

USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": environment.log_level(env.str("MIMO_LOG_LEVEL", ""))},
    "loggers": {
        "django": {"handlers": []},
        "django.request": {"level": "ERROR"},
        "channels_redis.pubsub": {"level": "CRITICAL"},  # a traceback for each second of an outage
    },
}
