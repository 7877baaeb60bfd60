"""Settings, driven by the environment. docs/deployment.md lists the variables."""

import os
from datetime import timedelta
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.utils.csp import CSP

from dokodare.data_directory import prepare_data_directory
from dokodare.secret import address_of, secret_key

PACKAGE = Path(__file__).resolve().parent
IS_CHECKOUT = not (PACKAGE / "templates").exists()  # a wheel carries them inside the package
ASSETS = PACKAGE.parent if IS_CHECKOUT else PACKAGE

_default_home = PACKAGE.parent / "data" if IS_CHECKOUT else "~/.dokodare"
DOKODARE_HOME = Path(os.environ.get("DOKODARE_HOME") or _default_home).expanduser().resolve()
prepare_data_directory(DOKODARE_HOME)
DOKODARE_COPIES = os.environ.get("DOKODARE_COPIES", "")
DOKODARE_URL = os.environ.get("DOKODARE_URL", "").rstrip("/")
DOKODARE_LEASE = timedelta(seconds=float(os.environ.get("DOKODARE_LEASE_SECONDS", 900)))
DOKODARE_JOB_LEASE = timedelta(seconds=float(os.environ.get("DOKODARE_JOB_LEASE_SECONDS", 30)))
DOKODARE_BEHIND_NGINX = os.environ.get("DOKODARE_BEHIND_NGINX") == "1"
DOKODARE_METRICS_TOKEN = os.environ.get("DOKODARE_METRICS_TOKEN", "")
_networks = os.environ.get("DOKODARE_LOCAL_NETWORKS", "").replace(",", " ").split()
DOKODARE_LOCAL_NETWORKS = [ip_network(network, strict=False) for network in _networks]
# Compose's port mapping on the host, such as 127.0.0.1:8000. Empty outside Compose.
DOKODARE_PUBLISH = os.environ.get("DOKODARE_PUBLISH", "")
for _name in ("DOKODARE_URL", "DOKODARE_S3_URL"):
    if os.environ.get(_name) and not os.environ[_name].startswith(("http://", "https://")):
        raise ValueError(f"{_name} must begin with https:// or http://")

DEBUG = False
# None where the key is given outright, and is then for its giver to keep.
DOKODARE_SECRET_KEY_FILE = None
if not (SECRET_KEY := os.environ.get("DOKODARE_SECRET_KEY", "")):
    _key_file = os.environ.get("DOKODARE_SECRET_KEY_FILE") or DOKODARE_HOME / "secret_key"
    DOKODARE_SECRET_KEY_FILE = Path(_key_file)
    SECRET_KEY = secret_key(DOKODARE_SECRET_KEY_FILE)
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if DOKODARE_URL:
    ALLOWED_HOSTS.append(urlsplit(DOKODARE_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [DOKODARE_URL]
if DOKODARE_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(DOKODARE_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
# HSTS for subdomains, and its preloading, would bind a university's other sites too.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
SESSION_COOKIE_AGE = 30 * 24 * 3600

INSTALLED_APPS = [
    "annotation",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "axes",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "dokodare.network.refuse_distant_http",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "dokodare.logs.log_requests",
    "annotation.body_limits.limit_request_body",
    "annotation.middleware.private_responses",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "annotation.idempotency.IdempotencyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "dokodare.urls"
WSGI_APPLICATION = "dokodare.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
                "annotation.templatetags.captions",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

# There is no build step, so WhiteNoise serves the files from where they are.
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

# Nothing in the storage has a lasting address: each file is sent by a view that checks access.
MEDIA_ROOT = Path(os.environ.get("DOKODARE_FILES") or DOKODARE_HOME / "files")
_s3 = urlsplit(os.environ.get("DOKODARE_S3_URL", ""))
_bucket, _, _prefix = _s3.path.strip("/").partition("/")
DOKODARE_S3_ORIGIN = f"{_s3.scheme}://{_s3.netloc}" if _s3.geturl() else ""
STORAGES: dict[str, Any] = {
    "default": {"BACKEND": "dokodare.storage.FolderStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if DOKODARE_S3_ORIGIN:
    from botocore.config import Config

    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "endpoint_url": DOKODARE_S3_ORIGIN,
            "bucket_name": _bucket,
            "location": _prefix,
            "querystring_expire": 300,
            "max_memory_size": 16 * 2**20,
            "client_config": Config(
                s3={"addressing_style": "path"},
                signature_version="s3v4",
                # The default frames an HTTPS upload as aws-chunked, which some servers store as content.
                request_checksum_calculation="when_required",
                response_checksum_validation="when_required",
            ),
        },
    }
DOKODARE_LARGEST_UPLOAD = 4 * 2**30  # deploy/nginx.conf has the same limit

# No script but our own files runs.
SECURE_CSP: dict[str, list[str]] = {
    "default-src": [CSP.SELF],
    "object-src": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}
if DOKODARE_S3_ORIGIN:
    SECURE_CSP["media-src"] = SECURE_CSP["img-src"] = [CSP.SELF, DOKODARE_S3_ORIGIN]

_sqlite = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DOKODARE_HOME / "dokodare.sqlite3",
    "CONN_MAX_AGE": None,
    "OPTIONS": {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-32768",
    },
}
DATABASES: dict[str, Any] = {"default": _sqlite}
if _database_url := address_of("DATABASE"):
    DATABASES["default"] = dj_database_url.parse(_database_url, conn_max_age=600, conn_health_checks=True)
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "annotation.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
# A lab shares one address, so only the pair of name and address is locked, and not for long.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 8
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
AXES_DISABLE_ACCESS_LOG = True
AXES_SENSITIVE_PARAMETERS = ["username", "ip_address", "next"]  # `next` can be an invitation's secret link

LANGUAGE_CODE = "ja"
LANGUAGES = [("ja", "日本語"), ("en", "English")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [PACKAGE.parent / "annotation" / "locale"]
TIME_ZONE = "Asia/Tokyo"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotation.api.protocol.BearerOfToken",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "annotation.api.errors.reply_to_error",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Dokodare",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
}

CELERY_BROKER_URL = address_of("REDIS")
CELERY_TASK_DEFAULT_QUEUE = "default"
CELERY_TASK_QUEUES = {name: {"routing_key": name} for name in ("default", "video")}
CELERY_TASK_IGNORE_RESULT = True
# The Job row is the record, so a lost message costs only a wait for the sweep, and a dead broker no request.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "socket_connect_timeout": 1,
    "socket_timeout": 1,
    "max_retries": 0,
    "ack_emulation": False,  # with it, a worker that holds a delayed message dies when Redis does
}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_RESULT_EXPIRES = None  # there are no results for beat to clean up
CELERY_BEAT_SCHEDULER = "dokodare.celery:InPlaceScheduler"
CELERY_BEAT_SCHEDULE = {"sweep": {"task": "annotation.tasks.sweep", "schedule": DOKODARE_JOB_LEASE / 3}}
CELERY_BEAT_ENABLE_REMOTE_CONTROL = True  # so that it answers a health check

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "dokodare.logs.JsonLines"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # Refused requests and short queues are everyday events, and axes would log what was typed as a name.
        **{name: {"level": "ERROR"} for name in ("django", "waitress.queue", "axes")},
        "dokodare.requests": {"level": "INFO" if os.environ.get("DOKODARE_LOG_REQUESTS") == "1" else "ERROR"},
    },
}
