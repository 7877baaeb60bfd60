"""Real PostgreSQL and S3 servers on loopback, which live as long as the tests that use them."""

import json
import os
import random
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psycopg2
import pytest

# Where .ci/run installs programs from conda-forge.
CONDA_PROGRAMS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "dokodare/programs/bin")


def free_port():
    """Below the range of outgoing connections, which could take the port of a server while it restarts."""
    while True:
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port := random.SystemRandom().randrange(10_000, 32_000)))
            return port


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} s"
        time.sleep(0.1)
    return result


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def program(package, *names, folders=()):
    """The path of a program. Without it the test is skipped, with the name of what to install."""
    path = os.pathsep.join([os.environ["PATH"], *map(str, folders)])
    for name in names:
        if found := shutil.which(name, path=path):
            return found
    return pytest.skip(f"Install {package} to run this test: {names[0]} is not on PATH")


@contextmanager
def running(command, **options):
    process = subprocess.Popen(list(map(str, command)), **({"stdout": subprocess.DEVNULL} | options))
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


def create_certificate(path):
    """Write a self-signed certificate for 127.0.0.1, and its key, to one PEM file."""
    command = [program("OpenSSL", "openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "1"]
    command += ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "-"]
    path.write_bytes(subprocess.run(command, check=True, capture_output=True).stdout)
    return path


@contextmanager
def s3_server(certificate=None):
    """Yields the variables that point an installation at a new bucket of SeaweedFS.

    `certificate`, from `create_certificate`, makes it serve HTTPS.
    """
    import boto3
    from botocore.exceptions import BotoCoreError, ClientError

    weed = program("seaweedfs from conda-forge", "weed", folders=[CONDA_PROGRAMS])
    key, secret = secrets.token_hex(8), secrets.token_hex(16)
    ports = {part: free_port() for part in ("master", "volume", "filer", "s3")}
    origin = f"{'https' if certificate else 'http'}://127.0.0.1:{ports['s3']}"
    options = "-ip=127.0.0.1 -ip.bind=127.0.0.1 -s3 -s3.ip.bind=127.0.0.1"
    options += " -s3.port.iceberg=0 -s3.config=s3.json"
    options += " -master.telemetry=false -master.peers=none -master.volumeSizeLimitMB=64 -volume.max=40"
    options += " -volume.minFreeSpace=0 -dir=. -filer.localSocket=filer.sock -s3.localSocket=s3.sock"
    for part, port in ports.items():
        options += f" -{part}.port={port} -{part}.port.grpc={free_port()}"
    if certificate:
        options += f" -s3.cert.file={certificate} -s3.key.file={certificate}"
    session = boto3.Session(key, secret, region_name="us-east-1")
    client = session.client("s3", endpoint_url=origin, verify=certificate and str(certificate))

    def takes_a_file():
        with suppress(BotoCoreError, ClientError):
            client.create_bucket(Bucket="lab")
        with suppress(BotoCoreError, ClientError):
            return client.put_object(Bucket="lab", Key="ready", Body=b"yes")

    with tempfile.TemporaryDirectory() as folder:
        keys = [{"accessKey": key, "secretKey": secret}]
        identity = {"name": "lab", "credentials": keys, "actions": ["Admin", "Read", "List", "Write"]}
        Path(folder, "s3.json").write_text(json.dumps({"identities": [identity]}))
        with running([weed, "server", *options.split()], cwd=folder, stderr=subprocess.DEVNULL) as server:
            wait_until(lambda: is_listening(ports["s3"]) and takes_a_file(), seconds=180)
            yield {
                "DOKODARE_S3_URL": f"{origin}/lab/dokodare",
                "AWS_ACCESS_KEY_ID": key,
                "AWS_SECRET_ACCESS_KEY": secret,
                "AWS_DEFAULT_REGION": "us-east-1",
                "AWS_EC2_METADATA_DISABLED": "true",
            } | ({"AWS_CA_BUNDLE": str(certificate)} if certificate else {})
            server.kill()  # a graceful stop takes many seconds


def postgresql_programs():
    return Path(program("PostgreSQL", "initdb", folders=Path("/usr/lib/postgresql").glob("*/bin"))).parent


@contextmanager
def postgresql_server():
    """Yields a function that creates an empty database and returns its URL."""
    programs = postgresql_programs()
    port, password = free_port(), secrets.token_hex(16)
    address = f"postgres://dokodare:{password}@127.0.0.1:{port}"

    def create_database():
        name = f"test_{secrets.token_hex(4)}"
        with closing(psycopg2.connect(f"{address}/postgres")) as connection:
            connection.autocommit = True
            connection.cursor().execute(f"CREATE DATABASE {name}")
        return f"{address}/{name}"

    with tempfile.TemporaryDirectory() as folder:
        user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if user:
            shutil.chown(folder, user)
        Path(folder, "password").write_text(password)

        def run(name, *arguments):
            command = [programs / name, "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, capture_output=True)

        run("initdb", "-U", "dokodare", "--pwfile=password", "-A", "md5", "-E", "UTF8", "--no-locale", "-N")
        run("pg_ctl", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k ''", "-w", "start")
        try:
            yield create_database
        finally:
            run("pg_ctl", "-m", "immediate", "stop")
