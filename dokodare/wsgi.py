from django.conf import settings
from django.core.wsgi import get_wsgi_application
from werkzeug.middleware.proxy_fix import ProxyFix

application = get_wsgi_application()
if settings.DOKODARE_BEHIND_NGINX:
    # Takes the client's address and the scheme from the two headers that nginx always sets itself.
    application = ProxyFix(application, x_for=1, x_proto=1)  # type: ignore[assignment]
