"""UNO_ENV_FILE: read as systemd reads an EnvironmentFile, by every way into the site."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.sites import ROOT
from unosite import env_file


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("A=x?sslmode=prefer&connect_timeout=5\n", {"A": "x?sslmode=prefer&connect_timeout=5"}),
        ("A=$HOME ${B} `id` a;b\n", {"A": "$HOME ${B} `id` a;b"}),
        ("  A =  two  words \t\nB=\n", {"A": "two  words", "B": ""}),
        ("# one\n  ; two\n\nA=x # no comment", {"A": "x # no comment"}),
        ('A=it\'s "so"\n', {"A": 'it\'s "so"'}),
        ("A=' $x \\n \"y\" '\n", {"A": ' $x \\n "y" '}),
        ('A="\\$ \\" \\\\ \\` \\n"\n', {"A": '$ " \\ ` \\n'}),
        ("A='one' \"two\" three\n", {"A": "onetwothree"}),
        ("A='one\ntwo'\n", {"A": "one\ntwo"}),
        ('A=one\\\n two\nB="one\\\ntwo"\n', {"A": "one two", "B": "onetwo"}),
        ("A=a\\\\b\\c\\ \n", {"A": "a\\bc "}),
        ("# one\r\nA=x\r\nB='y'\r\n", {"A": "x", "B": "y"}),
        ("\ufeff# one\nA=coração\n", {"A": "coração"}),
        ("A=first\nA=last\n", {"A": "last"}),
    ],
)
def test_values_are_what_systemd_makes_of_them(text, values):
    assert env_file.parse(text) == values


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (None, "No such file"),
        (b"A=1\nexport B=hunter2\n", "line 2 is neither"),
        (b"A=1\r\n\r\nhunter2\r\n", "line 3 is neither"),
        (b"A=one\\\r\nhunter2\r\n", "line 2 is neither"),
        (b"A=1\nB='hunter2\nC=3\n", "line 2 opens a quote"),
        (b"# a comment \\\nA=hunter2\n", "line 1 is a comment"),
        ("A=hunter2\n".encode("utf-8-sig"), "byte order mark"),
        ("A=hunter2ç\n".encode("latin-1"), "not UTF-8"),
        ("A=hunter2\n".encode("utf-16-le"), "not UTF-8"),
    ],
)
def test_a_file_that_systemd_would_not_read_whole_is_named(new_site, tmp_path, content, reason):
    file = tmp_path / "unosite.env"
    if content:
        file.write_bytes(content)
    said = new_site(UNO_ENV_FILE=str(file)).refusal("backup", tmp_path / "backup")
    assert f"UNO_ENV_FILE {file}" in said
    assert reason in said
    assert "hunter2" not in said


def test_the_shipped_file_reads_with_every_line_switched_on():
    text = re.sub(r"^#(?=[A-Z])", "", (ROOT / "deploy/unosite.env").read_text(), flags=re.MULTILINE)
    assert list(env_file.parse(text)) == ["UNO_SITE_URL", "UNO_DATA_DIR", "EMAIL_URL", "DATABASE_URL", "REDIS_URL"]


@pytest.mark.parametrize("module", ["unosite.asgi", "unosite.celery"])
def test_the_applications_read_it_and_it_beats_the_environment(new_site, redis_server, tmp_path, module):
    file = tmp_path / "unosite.env"
    file.write_text(f"REDIS_URL={redis_server.url}\nUNO_SECRET_KEY=pa$$ word&more\n")
    site = new_site(UNO_ENV_FILE=str(file), UNO_SECRET_KEY="inherited")
    site.program = [sys.executable, "-c"]
    code = f"import {module}; from django.conf import settings; print(settings.SECRET_KEY)"
    assert site.command(code).stdout == "pa$$ word&more\n"


def test_serve_takes_its_address_from_the_file_or_else_its_own(new_site, tmp_path):
    file = tmp_path / "unosite.env"
    for address in ("http://uno.test", ""):
        file.write_text(f"UNO_SITE_URL={address}\n")
        site = new_site(UNO_ENV_FILE=str(file))
        assert f"unosite is at {address or site.url}/" in site.serve().output()


def test_the_manuals_function_backs_up_the_database_in_the_file(new_site, postgres, tmp_path):
    site, file, url = new_site(), tmp_path / "unosite.env", postgres.new_database()
    site.command("migrate")  # the SQLite file that a move leaves behind
    file.write_text(f"DATABASE_URL={url.replace('uno@', 'uno:hunter2$x y@')}?sslmode=prefer&connect_timeout=5\n")
    [function] = re.findall(r"^unosite\(\) .*", (ROOT / "docs/hosting.md").read_text(), re.MULTILINE)
    for shipped, here in {
        "runuser -u unosite -- ": "",
        "/etc/unosite.env": file,
        "/opt/unosite/bin": Path(sys.executable).parent,
    }.items():
        assert shipped in function
        function = function.replace(shipped, str(here))

    def unosite(*words):
        command = ["sh", "-c", f'{function}\nunosite "$@"', "-", *words]
        return subprocess.run(command, env=site.env, check=True, capture_output=True, text=True).stdout

    name = f"the PostgreSQL database {url.rpartition('/')[2]} at 127.0.0.1:{postgres.port}"
    for said in (unosite("restore", ROOT / "tests/stored/1.0.0.backup"), unosite("backup", tmp_path / "a backup")):
        assert name in said
        assert "hunter2" not in said
