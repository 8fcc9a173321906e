"""A certificate for the tests' own servers on loopback."""

import subprocess

from .processes import find, need


def certificate(folder, address="127.0.0.1"):
    """The paths of a self-signed certificate for the address and of its key."""
    need("openssl")
    public, private = folder / "fullchain.pem", folder / "privkey.pem"
    request = f"req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN={address}"
    command = [find("openssl"), *request.split(), "-addext", f"subjectAltName=IP:{address}"]
    subprocess.run([*command, "-out", public, "-keyout", private], check=True, capture_output=True)
    return public, private
