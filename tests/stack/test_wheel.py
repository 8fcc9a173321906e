"""The package, built and installed away from the checkout."""

import subprocess
import sys

from tests.support.processes import Process, wait_for
from tests.support.remote import Remote, next_move, soup
from tests.support.sites import ROOT


def test_an_installed_wheel_serves_pages_static_files_translations_and_bots(new_site, tmp_path):
    def run(*words):
        return subprocess.run(words, env=site.env, cwd=tmp_path, check=True, capture_output=True, text=True).stdout

    site, installed = new_site(PYTHONPATH=str(tmp_path / "installed")), tmp_path / "installed"
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
    [wheel] = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-compile", "--target", installed, wheel)
    where = "import accounts, games, unosite; print(accounts.__file__, games.__file__, unosite.__file__, sep='\\n')"
    assert all(path.startswith(str(installed)) for path in run(sys.executable, "-c", where).splitlines())

    del site.env["UNO_DATA_DIR"], site.env["UNO_SITE_URL"], site.env["DJANGO_SETTINGS_MODULE"]
    site.env["XDG_DATA_HOME"] = str(tmp_path / "home")
    command = [installed / "bin/unosite", "serve", "--port", site.port]
    site.processes.append(Process(command, tmp_path / "log", site.port, env=site.env, cwd=tmp_path))
    assert f"unosite is at {site.url}/ (data in {tmp_path / 'home/unosite'})" in site.logs()

    ana = Remote(site.url, "Ana")
    assert "Regras" in ana.get("/rules/", headers={"Accept-Language": "pt-BR"}).text
    game = ana.sign_up().post("/games/new/", seats=2, turn_seconds=600).headers["Location"]
    ana.post(f"{game}bot/", level="strong")
    page = soup(ana.get(game).text)
    files = [tag.get("src") or tag["href"] for tag in page.select("script[src], link[rel=stylesheet]")]
    assert {ana.get(path).status_code for path in files} == {200}

    def bot_has_moved():
        html = ana.get(game).text
        if "Bipbot" in "".join(line.text for line in soup(html).select("#recap")):
            return True
        if move := next_move(html):
            ana.post(f"{game}move/", **move | {"move": "action=pass" if 'id="pass"' in html else "action=draw"})

    wait_for(bot_has_moved, "the bot's move")
    assert "Traceback" not in site.logs()
