import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.processes import create_certificate, s3_server

SAVE = """
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
content = bytes(range(256)) * {block_count}
name = default_storage.save("videos/a.mp4", ContentFile(content))
"""


@pytest.fixture
def certificate(tmp_path):
    return create_certificate(tmp_path / "server.pem")


class VerbatimStore(BaseHTTPRequestHandler):
    """Stores each HTTP body as it is, like an S3 server that does not know the aws-chunked encoding."""

    protocol_version = "HTTP/1.1"

    def do_PUT(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        while "Transfer-Encoding" in self.headers and (size := int(self.rfile.readline(), 16)):
            body += self.rfile.read(size + 2)[:-2]
        self.server.bodies[self.path] = body
        self.send_response(200)
        self.send_header("Content-Length", "0")
        self.send_header("Connection", "close")
        self.end_headers()


def test_an_upload_carries_the_files_bytes_and_no_framing(new_installation, certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    with ThreadingHTTPServer(("127.0.0.1", 0), VerbatimStore) as server:
        server.socket, server.bodies = context.wrap_socket(server.socket, server_side=True), {}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        installation = new_installation(
            DOKODARE_S3_URL=f"https://127.0.0.1:{server.server_port}/lab",
            AWS_CA_BUNDLE=str(certificate),
            AWS_ACCESS_KEY_ID="key",
            AWS_SECRET_ACCESS_KEY="secret",
            AWS_DEFAULT_REGION="us-east-1",
            AWS_EC2_METADATA_DISABLED="true",
        )
        try:
            installation.python(SAVE.format(block_count=10))
        finally:
            server.shutdown()
    assert server.bodies == {"/lab/videos/a.mp4": bytes(range(256)) * 10}


def test_clips_and_a_multipart_upload_come_back_whole_from_seaweedfs(
    new_installation, certificate, generated_clips
):
    with s3_server(certificate) as variables:
        installation = new_installation(**variables)
        installation.run("import_clips", generated_clips)
        is_equal = "print(json.dumps(default_storage.open(name).read() == content))"
        assert installation.python(SAVE.format(block_count=40_000) + is_equal) is True
        assert "ok     storage" in installation.attempt("doctor").stdout
