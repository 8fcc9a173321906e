"""PostgreSQL, Redis and a mail server of the tests' own, on free loopback ports."""

import email
import email.policy
import os
import shutil
import signal
import ssl
import subprocess
import tempfile
from itertools import count
from pathlib import Path
from urllib.parse import quote

import psycopg
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from .processes import Process, find, free_port, wait_for


def _folder_in_memory():
    """Find one with room to spare, if there is any: a disk takes seconds to delete a cluster's thousands of files."""
    return "/dev/shm" if os.access("/dev/shm", os.W_OK) and shutil.disk_usage("/dev/shm").free > 4 * 2**30 else None


class Postgres:
    def __init__(self, durable=False):
        self.folder = Path(tempfile.mkdtemp(prefix="unosite-postgres-", dir=None if durable else _folder_in_memory()))
        self.port, self.numbers = free_port(), count()
        options = {"cwd": self.folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            shutil.chown(self.folder, "nobody")
            options["user"] = "nobody"
        data = self.folder / "data"
        initdb = [find("initdb"), "-D", data, "-U", "uno", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run(initdb, check=True, capture_output=True, **options)
        command = [find("postgres"), "-D", data, "-h", "127.0.0.1", "-p", self.port, "-k", ""]
        self.process = Process(command + ["-F"] * (not durable), self.folder / "log", self.port, **options)
        wait_for(self.answers, "PostgreSQL")

    def url(self, database="postgres"):
        return f"postgres://uno@127.0.0.1:{self.port}/{database}"

    def answers(self):
        try:
            psycopg.connect(self.url()).close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self, encoding="UTF8"):
        name = f"uno{next(self.numbers)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING '{encoding}'")
        return self.url(name)

    def remove(self):
        self.process.stop(signal.SIGQUIT)
        shutil.rmtree(self.folder, ignore_errors=True)


class PgBouncer:
    """In transaction mode, and giving each transaction to another server process where it can."""

    def __init__(self, postgres, **settings):
        settings = {"default_pool_size": 2, "server_round_robin": 1, **settings}
        self.postgres, self.port = postgres, free_port()
        users, config = postgres.folder / f"users-{self.port}", postgres.folder / f"pgbouncer-{self.port}.ini"
        users.write_text('"uno" ""')
        lines = [
            "[databases]",
            f"* = host=127.0.0.1 port={postgres.port}",
            "[pgbouncer]",
            "listen_addr = 127.0.0.1",
            f"listen_port = {self.port}",
            "unix_socket_dir =",
            "auth_type = trust",
            f"auth_file = {users}",
            "pool_mode = transaction",
            *(f"{name} = {value}" for name, value in settings.items()),
        ]
        config.write_text("\n".join(lines))
        options = {"user": "nobody"} if os.geteuid() == 0 else {}  # it too refuses to run as root
        self.process = Process([find("pgbouncer"), config], config.with_suffix(".log"), self.port, **options)

    def way_to(self, url):
        return url.replace(f":{self.postgres.port}/", f":{self.port}/")

    def new_database(self):
        url = self.way_to(self.postgres.new_database())
        with psycopg.connect(url) as one, psycopg.connect(url) as other:  # so that it has two to choose from
            one.execute("SELECT 1")
            other.execute("SELECT 1")
        return url


class Redis:
    def __init__(self, folder, certificate=None):
        """With the paths of a certificate and its key, it speaks only TLS."""
        self.port = free_port()
        self.url = f"{'rediss' if certificate else 'redis'}://127.0.0.1:{self.port}/0"
        command = [find("redis-server"), "--bind", "127.0.0.1", "--save", "", "--dir", folder]
        if certificate:
            command += ["--port", 0, "--tls-port", self.port, "--tls-auth-clients", "no"]
            command += ["--tls-cert-file", certificate[0], "--tls-key-file", certificate[1]]
        else:
            command += ["--port", self.port]
        self.process = Process(command, Path(folder, "redis.log"), self.port)


def read_mail(data):
    return email.message_from_bytes(data, policy=email.policy.default)


class Mailbox:
    """An SMTP listener that keeps what it is sent."""

    def __init__(self):
        self.port, self.messages, self.greetings = free_port(), [], []
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        self.controller = Controller(self, hostname="127.0.0.1", port=self.port, ready_timeout=30)
        self.controller.start()

    def stop(self):
        if self.controller:
            self.controller.stop()
            self.controller = None

    async def handle_DATA(self, server, session, envelope):
        self.greetings.append(session.host_name)
        self.messages.append(read_mail(envelope.content))
        return "250 OK"

    def to(self, address, subject=""):
        return [mail for mail in self.messages if mail["To"] == address and subject in mail["Subject"]]


class OrdinaryMailbox(Mailbox):
    """Takes mail only over TLS and after a login."""

    def __init__(self, certificate, scheme, mechanism="PLAIN", user="uno", password="secret"):
        self.tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self.tls.load_cert_chain(*certificate)
        self.scheme, self.mechanism, self.login = scheme, mechanism, (user.encode(), password.encode())
        super().__init__()

    def start(self):
        def log_in(server, session, envelope, mechanism, given):
            return AuthResult(success=tuple(given) == self.login, handled=False)

        demands = {"auth_required": True, "authenticator": log_in}
        demands["auth_exclude_mechanism"] = {"PLAIN", "LOGIN"} - {self.mechanism}
        if self.scheme == "smtp+tls":
            demands |= {"tls_context": self.tls, "require_starttls": True}
        else:
            demands |= {"ssl_context": self.tls, "auth_require_tls": False}  # aiosmtpd counts only STARTTLS
        self.controller = Controller(self, hostname="127.0.0.1", port=self.port, ready_timeout=30, **demands)
        self.controller.start()

    def url_for(self, user, password):
        return f"{self.scheme}://{quote(user)}:{quote(password, safe='+')}@127.0.0.1:{self.port}"
