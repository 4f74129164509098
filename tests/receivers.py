"""A real SMTP server and a real webhook on the loopback address, which keep what they accept."""

import json
import socket
import threading
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller


class Receiver:
    """`on_arrival` is called with each message before it is answered, and refuses it by returning False."""

    def __init__(self):
        self.accepted = []
        self.on_arrival = lambda message: True

    def take(self, message):
        if taken := self.on_arrival(message):
            self.accepted.append(message)
        return taken


class Mailbox(Receiver):
    def __enter__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.server = Controller(self, hostname="127.0.0.1", port=port, ready_timeout=60)
        self.server.start()
        self.address = f"mailto://127.0.0.1:{port}?from=news@example.org&to=desk@example.org"
        return self

    def __exit__(self, *error):
        self.server.stop()

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        return "250 OK" if self.take(message_from_bytes(envelope.content, policy=policy.default)) else "451 Later"


class Hook(Receiver):
    def __enter__(self):
        hook = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                self.send_response(204 if hook.take(message | {"path": self.path}) else 503)
                self.end_headers()

            def log_message(self, *arguments):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()
        self.address = f"http://127.0.0.1:{self.server.server_port}/hook/s3cret"
        return self

    def __exit__(self, *error):
        self.server.shutdown()
        self.server.server_close()
