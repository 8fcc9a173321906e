"""A push service and webhook of the tests' own, on loopback, and a phone that reads what it is sent.

The phone follows RFC 8291 and 8292 by itself, so that it does not share a mistake with the site's library.
"""

import json
import os
import threading
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from .processes import free_port


def _encoded(data):
    return urlsafe_b64encode(data).rstrip(b"=").decode()


def _decoded(text):
    return urlsafe_b64decode(text + "==")


def _public_key(point):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)


def _derived(secret, salt, info, length):
    return HKDF(hashes.SHA256(), length, salt, info).derive(secret)


class Receiver:
    """Keeps every request. ``answers`` has the status and headers for a path, and a ``stalled`` path gets none yet."""

    def __init__(self):
        self.requests, self.answers, self.stalled = [], {}, set()
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                receiver.requests.append(SimpleNamespace(path=self.path, headers=self.headers, body=body))
                while self.path in receiver.stalled:
                    time.sleep(0.02)
                status, headers = receiver.answers.get(self.path, (201, {}))
                with suppress(OSError):  # the sender has given up
                    self.send_response(status)
                    for name, value in {"Content-Length": "0", **headers}.items():
                        self.send_header(name, value)
                    self.end_headers()

            do_GET = do_POST  # as a redirect would be followed

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", free_port()), Handler)
        self.host = f"127.0.0.1:{self.server.server_port}"
        self.url = f"http://{self.host}"
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()

    def at(self, path):
        return [request for request in self.requests if request.path == path]

    def close(self):
        self.stalled.clear()
        self.server.shutdown()
        self.server.server_close()


class Phone:
    def __init__(self, service):
        self.path, self.receiver = f"/push/{os.urandom(8).hex()}", service
        self.key, self.auth, self.read = ec.generate_private_key(ec.SECP256R1()), os.urandom(16), 0
        self.point = self.key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.subscription = {
            "endpoint": service.url + self.path,
            "p256dh": _encoded(self.point),
            "auth": _encoded(self.auth),
        }

    def pushes(self):
        """Every push so far, verified and decrypted."""
        return [self.open(request) for request in self.receiver.at(self.path)]

    def titles(self):
        """Of the pushes since the last call."""
        new = self.pushes()[self.read :]
        self.read += len(new)
        return [push.shown["title"] for push in new]

    def open(self, request):
        signer, claims = self.verified(request.headers["Authorization"])
        assert request.headers["Content-Encoding"] == "aes128gcm"
        assert len(request.body) <= 4096
        salt, sender, sealed = request.body[:16], request.body[21:86], request.body[86:]
        shared = self.key.exchange(ec.ECDH(), _public_key(sender))
        secret = _derived(shared, self.auth, b"WebPush: info\0" + self.point + sender, 32)
        key = _derived(secret, salt, b"Content-Encoding: aes128gcm\0", 16)
        nonce = _derived(secret, salt, b"Content-Encoding: nonce\0", 12)
        text = AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0").removesuffix(b"\2").decode()
        return SimpleNamespace(text=text, shown=json.loads(text), headers=request.headers, signer=signer, claims=claims)

    def verified(self, authorization):
        scheme, _, parameters = authorization.partition(" ")
        fields = dict(part.strip().split("=", 1) for part in parameters.split(","))
        head, claims, signature = fields["t"].split(".")
        assert (scheme, json.loads(_decoded(head))["alg"]) == ("vapid", "ES256")
        halves = [int.from_bytes(half) for half in (_decoded(signature)[:32], _decoded(signature)[32:])]
        signed = f"{head}.{claims}".encode()
        _public_key(_decoded(fields["k"])).verify(
            utils.encode_dss_signature(*halves), signed, ec.ECDSA(hashes.SHA256())
        )
        claims = json.loads(_decoded(claims))
        assert claims["aud"] == self.receiver.url
        return fields["k"], claims
