"""docker-compose.yml without Docker: its commands and environments, as real processes on loopback.

Only paths, host names and ports are changed. Like a container, each process has its own data folder.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.support.installation import ROOT, Installation
from tests.support.processes import (
    CONDA_PROGRAMS,
    free_port,
    postgresql_programs,
    program,
    wait_until,
)

IS_ROOT = os.geteuid() == 0


def compose_services(**variables):
    """As Compose understands the file, with `variables` in place of .env."""
    compose = program("docker-compose from conda-forge", "docker-compose", folders=[CONDA_PROGRAMS])
    command = [compose, "--env-file", os.devnull, "config", "--format", "json"]
    output = subprocess.run(
        command, cwd=ROOT, env=variables, check=True, capture_output=True, text=True
    ).stdout
    return json.loads(output.replace("$$", "$"))["services"]


class Container:
    def __init__(self, stack, name, service):
        self.port = free_port()
        self.log = stack.folder / f"{name}.log"
        self.process = None
        self.options = {"cwd": ROOT}
        home = stack.folder / name
        home.mkdir()

        def moved(text):
            for inside in ("0.0.0.0:8000", "127.0.0.1:8000"):
                text = text.replace(inside, f"127.0.0.1:{self.port}")
            for inside, here in stack.places.items():
                text = text.replace(inside, here)
            return text

        self.command = [moved(word) for word in service["command"]]
        self.health_check = moved(service["healthcheck"]["test"][1]) if "healthcheck" in service else None
        given = {name: moved(value) for name, value in service.get("environment", {}).items() if value}
        self.environment = stack.image_environment | {"DOKODARE_HOME": str(home)} | given

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command,
                env=self.environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **self.options,
            )

    def run(self):
        self.start()
        assert self.process.wait() == 0, self.log.read_text()

    def signal(self, number):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    def kill(self):
        """With its children, as when a container dies."""
        if self.process and self.process.returncode is None:
            self.signal(signal.SIGKILL)
            self.process.wait()

    def wait_until_healthy(self):
        def is_healthy():
            if self.process.poll() is not None:
                self.start()  # PostgreSQL refuses to start until the last of its old processes has gone
            check = subprocess.run(
                ["sh", "-c", self.health_check], env=self.environment, cwd=ROOT, capture_output=True
            )
            return check.returncode == 0

        try:
            wait_until(is_healthy, seconds=180)
        except AssertionError:
            raise AssertionError(self.log.read_text()[-3000:]) from None


class Stack(Installation):
    """Its commands run as `docker compose exec` would run them, and its URL is nginx's."""

    def __init__(self, folder, variables, tuning):
        super().__init__(folder / "commands")
        self.folder, self.containers = folder, {}
        self.database_port, self.redis_port = free_port(), free_port()
        nginx = program("nginx", "nginx", folders=["/usr/sbin"])
        for package, name in ("Redis", "redis-server"), ("gettext", "envsubst"), ("curl", "curl"):
            program(package, name)
        path = [folder / "bin", Path(sys.executable).parent, postgresql_programs(), Path(nginx).parent]
        self.image_environment = tuning | {
            "PATH": os.pathsep.join([*map(str, path), os.environ["PATH"]]),
            "PYTHONPATH": str(ROOT),
            "AWS_EC2_METADATA_DISABLED": "true",
            "C_FORCE_ROOT": "1",
            "PYTHONWARNINGS": "ignore:::celery.platforms",  # the image does not run it as root
            "PGPORT": str(self.database_port),
        }
        self.places = {
            "/srv/": f"{folder}/",
            "postgres:5432": f"127.0.0.1:{self.database_port}",
            "redis:6379": f"127.0.0.1:{self.redis_port}",
            "-h redis -p 6379": f"-h 127.0.0.1 -p {self.redis_port}",
            **dict.fromkeys(["0.0.0.0:8080", "127.0.0.1:8080"], f"127.0.0.1:{self.port}"),
        }
        self.services = compose_services(**{"DOKODARE_URL": self.url} | variables)

    def add(self, service, name=None):
        name = name or service
        self.containers[name] = Container(self, name, self.services[service])
        return self.containers[name]

    def up(self):
        self.folder.chmod(0o755)
        for name in ("bin", "files"):
            (self.folder / name).mkdir()
        command = self.folder / "bin/dokodare"
        command.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{ROOT}/manage.py" "$@"\n')
        command.chmod(0o755)
        self.add("secrets").run()
        self._start_postgres()
        redis = self.add("redis")
        redis.command += ["--bind", "127.0.0.1", "--port", str(self.redis_port), "--dir", str(self.folder)]
        redis.start()
        self.add("migrate").run()
        self.environment = self.containers["migrate"].environment | {"DOKODARE_HOME": str(self.home)}

        replicas = range(1, self.services["web"]["deploy"]["replicas"] + 1)
        self.webs = [self.add("web", f"web-{number}") for number in replicas]
        self.places["web:8000"] = " ".join(f"127.0.0.1:{web.port}" for web in self.webs)
        for container in [*self.webs, *map(self.add, ["worker", "video-worker", "beat"])]:
            container.start()
        for web in self.webs:
            web.wait_until_healthy()
        nginx = self.add("nginx")
        if IS_ROOT:
            nginx.environment["NGINX_DIRECTIVES"] = "user root;"
        nginx.start()
        nginx.wait_until_healthy()

    def _start_postgres(self):
        """What the entry point of PostgreSQL's image does with its two variables."""
        postgres = self.add("postgres")
        data, user = self.folder / "postgres", postgres.environment["POSTGRES_USER"]
        postgres.environment |= {"PGDATA": str(data), "LC_ALL": "C"}
        postgres.options = {"cwd": data, "user": "postgres" if IS_ROOT else None}
        postgres.command += ["-h", "127.0.0.1", "-k", ""]
        if IS_ROOT:
            shutil.chown(data, "postgres")
        password_file = postgres.environment["POSTGRES_PASSWORD_FILE"]
        environment = postgres.environment | {"PGPASSWORD": Path(password_file).read_text()}

        def run(*command):
            subprocess.run(command, env=environment, check=True, capture_output=True, **postgres.options)

        run("initdb", "-U", user, "--pwfile", password_file, "-A", "scram-sha-256", "-E", "UTF8", "-N")
        postgres.start()
        postgres.wait_until_healthy()
        run("createdb", "-h", "127.0.0.1", "-U", user, user)

    def down(self):
        for name, container in reversed(self.containers.items()):
            if name == "postgres" and container.process and container.process.poll() is None:
                container.process.send_signal(signal.SIGQUIT)  # so that it frees its shared memory
                container.process.wait()
            container.kill()

    def logs(self):
        return {name: container.log.read_text() for name, container in self.containers.items()}


@contextmanager
def running_stack(variables=None, **tuning):
    """`variables` stand for .env, and `tuning` is added to every process's environment."""
    with tempfile.TemporaryDirectory() as folder:
        stack = Stack(Path(folder), variables or {}, tuning)
        try:
            stack.up()
            yield stack
        finally:
            stack.down()
