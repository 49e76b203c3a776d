"""Django's settings. docs/running.md lists the environment variables. Importing this writes nothing."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import dj_database_url

from linkserver.home import Home
from linkserver.web import appearance

HOME = Home.from_environment()

DEBUG = False
SECRET_KEY = os.environ.get("LINKSERVER_SECRET_KEY") or (
    HOME.secret_key.read_text() if HOME.secret_key.exists() else ""
)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS += os.environ.get("LINKSERVER_ALLOWED_HOSTS", "").replace(",", " ").split()

BEHIND_PROXY = False
if https_url := os.environ.get("LINKSERVER_HTTPS_URL"):
    public = urlsplit(https_url.lower())
    if public.scheme != "https" or not public.hostname or public.path.strip("/"):
        raise ValueError("LINKSERVER_HTTPS_URL must be like https://links.example.org, without a path.")
    BEHIND_PROXY = True
    ALLOWED_HOSTS.append(f"[{public.hostname}]" if ":" in public.hostname else public.hostname)
    CSRF_TRUSTED_ORIGINS = [f"https://{public.netloc}"]
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT, SECURE_SSL_HOST = True, public.netloc
    SECURE_REDIRECT_EXEMPT = [r"^health/$"]  # it is asked from behind the proxy
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True

INSTALLED_APPS = [
    "linkserver.web",  # overrides Unfold's templates, as Unfold overrides the admin's
    "unfold",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "linkserver.accounts",
    "linkserver.blobs",
    "linkserver.jobs",
    "linkserver.datasets",
    "linkserver.decisions",
    "linkserver.vocabulary",
    "linkserver.training",
    "linkserver.embeddings",
    "linkserver.linking",
    "linkserver.reimports",
    "linkserver.evaluation",
    "linkserver.review",
    "linkserver.bulk",
    "linkserver.clusters",
    "linkserver.contradictions",
    "linkserver.records",
    "linkserver.exports",
    "linkserver.reconcile",
    "linkserver.colleagues",
    "linkserver.deletion",
    "linkserver.dashboard",
    "linkserver.backups",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "linkserver.web.limits.refuse_large_requests",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "linkserver.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

if database_url := os.environ.get("DATABASE_URL"):
    DATABASES = {"default": dj_database_url.parse(database_url)}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.postgresql",
            "HOST": str(HOME.sockets),
            "PORT": 5432,
            "NAME": "linkserver",
            "USER": "linkserver",
        }
    }
EMBEDDED_DATABASE = not database_url
DATABASES["default"].update({"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True})
DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Long, because a library that holds the interpreter's lock silences a process too.
FROZEN_SECONDS = max(4, int(os.environ.get("LINKSERVER_FROZEN_SECONDS") or 120))

CELERY_BROKER_URL = os.environ.get("REDIS_URL") or f"redis+socket://{HOME.broker_socket}"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
# The reaper sends what could not be sent, so a request never waits for a broker that is down.
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "max_retries": 0,
    "socket_connect_timeout": 2,
    "socket_timeout": 5,
    "visibility_timeout": FROZEN_SECONDS,
}
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_DEFAULT_QUEUE = "linkserver"
CELERY_TASK_IGNORE_RESULT = True
# At least two, so that an import need not wait behind a run's chunk. Each uses threads of its own.
CELERY_WORKER_CONCURRENCY = int(os.environ.get("LINKSERVER_WORKERS") or min(4, max(2, (os.cpu_count() or 1) // 2)))
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_POOL_START_METHOD = "spawn"  # OpenMP hangs after a fork
CELERY_WORKER_PROC_ALIVE_TIMEOUT = 60  # a spawned process imports everything again
CELERY_WORKER_HIJACK_ROOT_LOGGER = False

MAX_UPLOAD_BYTES = int(os.environ.get("LINKSERVER_MAX_UPLOAD_GB") or 1) * 1024**3
MAX_REQUESTS_PER_MINUTE = int(os.environ.get("LINKSERVER_MAX_REQUESTS_PER_MINUTE") or 12_000)

AUTHENTICATION_BACKENDS = ["linkserver.accounts.roles.RoleBackend"]
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
# Browsers share cookies between the ports of one host, where other Django sites may run.
SESSION_COOKIE_NAME = "linkserver_session"
CSRF_COOKIE_NAME = "linkserver_csrf"
LANGUAGE_COOKIE_NAME = "linkserver_language"
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "script-src": ["'self'", "'unsafe-eval'"],  # Unfold's Alpine evaluates its attributes
        "style-src": ["'self'", "'unsafe-inline'"],  # Unfold writes its colours into the page
        "img-src": ["'self'", "data:", "https:", "http:"],  # records' pictures are on the museums' own sites
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["linkserver.accounts.authentication.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["linkserver.accounts.permissions.MayView"],
    "DEFAULT_PARSER_CLASSES": [
        "linkserver.web.limits.ShallowJSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "linkserver.web.rest.AnyAccept",
    "DEFAULT_SCHEMA_CLASS": "linkserver.web.schema.Schema",
    "EXCEPTION_HANDLER": "linkserver.web.errors.error_response",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "linkserver",
    "VERSION": "1",
    "DESCRIPTION": "`linkserver token USER` prints a token. Give it to **Authorize** as `Token …`.",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],  # choices stay beside their fields
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "/static/web/icon.svg",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ja", "日本語")]
LOCALE_PATHS = [Path(__file__).parent / "locale"]
TIME_ZONE = os.environ.get("LINKSERVER_TIME_ZONE") or "UTC"

STATIC_URL = "static/"
WHITENOISE_USE_FINDERS = True  # served from the installed packages, with no collecting step
UNFOLD = appearance.UNFOLD

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "linkserver.reconcile.logs.WithoutTokens",
            "format": "%(asctime)s %(levelname)s [%(process)d] %(name)s %(job)s%(message)s",
        }
    },
    "filters": {"job": {"()": "linkserver.jobs.logs.JobLabel"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["job"]}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"linkserver": {"level": "INFO"}, "gunicorn.error": {"handlers": ["stderr"], "propagate": False}},
}
