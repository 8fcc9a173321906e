"""A certificate for the tests' own servers on loopback."""

import subprocess

from .processes import find, need


def certificate(folder):
    """The paths of a self-signed certificate for 127.0.0.1 and of its key."""
    need("openssl")
    public, private = folder / "fullchain.pem", folder / "privkey.pem"
    request = "req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=127.0.0.1"
    command = [find("openssl"), *request.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command, "-out", public, "-keyout", private], check=True, capture_output=True)
    return public, private
