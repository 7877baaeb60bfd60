"""gunicorn behind nginx. The app logs each request itself, without the path that gunicorn would show."""

from django.conf import settings

import dokodare  # noqa: F401 (names the settings)

workers = 2
threads = 8
preload_app = True
control_socket_disable = True
logconfig_dict = settings.LOGGING | {
    "loggers": {
        **settings.LOGGING["loggers"],
        "gunicorn.error": {"level": "INFO"},
        "gunicorn.access": {"level": "ERROR"},
    }
}
