import socket
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.db import connection

from annotation.management import base
from annotation.models import Campaign
from annotation.server import create_server
from annotation.services import accounts, addresses, database_copies, job_thread
from pipeline.progress import terminal_progress
from pipeline.refusal import Refusal

EVERY_INTERFACE = ("0.0.0.0", "::")
LOOPBACK = ("127.0.0.1", "localhost", "::1")


class Command(base.Command):
    help = "Serve the app, and run background jobs unless REDIS_URL gives them to Celery."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--demo", action="store_true", help="add the demo campaign if there is no other")

    def handle(self, *, host: str, port: int, demo: bool, **options: Any) -> None:
        name = socket.gethostname() if host in EVERY_INTERFACE else f"[{host}]" if ":" in host else host
        # Unless it has an address of its own, people reach it by whichever name or number they know.
        settings.ALLOWED_HOSTS.append("*" if host in EVERY_INTERFACE and not settings.DOKODARE_URL else name)
        try:
            server = create_server(host, port)
        except (OSError, OverflowError, ValueError) as error:
            raise Refusal(f"Cannot listen on {host}:{port} ({error}). Choose another with --port.") from None
        addresses.remember_address(f"http://{name}:{port}")

        if demo and not Campaign.objects.exists():
            from annotation.services.demo import add_demo

            with terminal_progress() as progress:
                add_demo(progress)
        if not settings.CELERY_BROKER_URL:
            job_thread.start()
        if connection.vendor == "sqlite":
            database_copies.start_daily_copies()
        # A request gives up the interpreter at each query, and by default would wait 5 ms behind a busy job.
        sys.setswitchinterval(0.0002)
        self._greet(is_shared=host not in LOOPBACK or bool(settings.DOKODARE_URL))
        server.run()

    def _greet(self, is_shared: bool) -> None:
        self.stdout.write(f"Dokodare is serving at {addresses.address()}/ from {settings.DOKODARE_HOME}")
        if is_shared and not settings.SECURE_SSL_REDIRECT:
            self.stdout.write("This is plain HTTP, so it answers only this machine and private networks.")
        owner = accounts.owner()
        if owner.has_usable_password():
            self.stdout.write("Locked out? The sign_in_link command prints a new link.")
        elif is_shared and not self.stdout.isatty():
            # This output is a log, and anyone who read the link there could use it.
            self.stdout.write(f"To sign in as {owner}, run the sign_in_link command.")
        else:
            self.stdout.write(f"Sign in as {owner} with this one-time link:\n{addresses.sign_in_link(owner)}")
        self.stdout.flush()
