"""Each language's catalogue covers every text, and no template says anything outside it."""

import os
import re
import shutil
import subprocess
import sys
from datetime import date
from html.parser import HTMLParser
from pathlib import Path

import allauth
import django.conf
import polib
import pytest
from django.conf import settings
from django.utils import translation

from games.display import sharing, times
from tests.support.play import january
from tests.support.processes import need
from tests.support.sites import ROOT

TRANSLATED = [code for code, _ in settings.LANGUAGES if code != settings.LANGUAGE_CODE]
PLACEHOLDER = r"%(?:\(\w+\))?\d*[sd]"
# The same in every language, or a language's name for itself.
UNIVERSAL = re.compile(r"Contra UNO!|UNO!|unosite|SHA-256|WhatsApp")

each_language = pytest.mark.parametrize("language", TRANSLATED)


def catalogue(language):
    path = ROOT / "unosite/locale" / translation.to_locale(language) / "LC_MESSAGES/django.po"
    assert path.exists(), f"{language} is in LANGUAGES, but has no catalogue"
    return path


def key_of(entry):
    return entry.msgctxt, entry.msgid, entry.msgid_plural


def entries(language):
    return {key_of(entry): entry for entry in polib.pofile(catalogue(language))}


def test_each_catalogue_holds_exactly_the_texts_in_the_source(tmp_path):
    need("xgettext")
    for folder in ("unosite", "accounts", "games", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__", "*.po"))
    env = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    # With no settings, Django writes to the nearest folder called locale.
    (tmp_path / "locale").mkdir()
    subprocess.run([sys.executable, "-m", "django", "makemessages", "-l", "pt_BR"], cwd=tmp_path, env=env, check=True)
    found = {key_of(entry) for path in tmp_path.rglob("django.po") for entry in polib.pofile(path)}
    for language in TRANSLATED:
        assert found == set(entries(language)), f"{language}: run `make messages`"


@each_language
def test_every_text_is_translated_with_the_same_placeholders(language):
    for entry in entries(language).values():
        assert entry.translated(), entry.msgid
        source, translated = entry.msgid_plural or entry.msgid, entry.msgstr or entry.msgstr_plural[1]
        assert set(re.findall(PLACEHOLDER, source)) == set(re.findall(PLACEHOLDER, translated))


@each_language
def test_the_compiled_catalogue_is_current(language):
    compiled = polib.mofile(catalogue(language).with_suffix(".mo"))
    written = {key: (entry.msgstr, entry.msgstr_plural) for key, entry in entries(language).items()}
    assert {key_of(entry): (entry.msgstr, entry.msgstr_plural) for entry in compiled} == written, "run `make messages`"


@each_language
def test_a_catalogues_lists_can_be_read(language):
    with translation.override(language):
        assert len(set(times.weekdays())) == len({times.when(january(day, 12)).split()[0] for day in range(1, 8)}) == 7
        assert len({times.month(date(2027, month, 1)) for month in range(1, 13)}) == 12
        assert times.zone_name("America/Port_Nowhere") == "Port Nowhere"
        assert re.fullmatch(f"{language[:2]}_[A-Z]{{2}}", sharing.plain("/").locale)


def test_the_libraries_still_say_the_texts_that_the_site_rewords():
    theirs = "".join(
        entry.msgid
        for folder in (Path(django.conf.__file__).parent, Path(allauth.__file__).parent)
        for entry in polib.mofile(folder / "locale/es/LC_MESSAGES/django.mo")
    )
    listed = re.findall(r'\(\s*"(.+?)"', (ROOT / "unosite/library_texts.py").read_text())
    assert listed
    assert [text for text in listed if text not in theirs] == []


class Words(HTMLParser):
    def __init__(self):
        super().__init__()
        self.found = []

    def handle_starttag(self, tag, attrs):
        self.found += [value or "" for name, value in attrs if name in ("aria-label", "title", "alt", "placeholder")]

    def handle_data(self, data):
        self.found.append(data)


def unmarked(template):
    markup = (
        r"<style>.*?</style>|{% blocktranslate.*?{% endblocktranslate %}|{% block width %}[\w ]*"
        r"|{%.*?%}|{{.*?}}|{#.*?#}"
    )
    words = Words()
    words.feed(re.sub(markup, " ", template, flags=re.S))
    words.close()
    return re.findall(r"[^\W\d_]{2,}", UNIVERSAL.sub("", " ".join(words.found)))


def test_an_unmarked_text_is_noticed():
    assert unmarked('<p title="Hint">{% translate "Fine" %} Oops {{ name }}</p>') == ["Hint", "Oops"]


@pytest.mark.parametrize(
    "path", sorted((ROOT / "templates").rglob("*.*")), ids=lambda path: str(path.relative_to(ROOT))
)
def test_a_template_has_no_unmarked_text(path):
    assert unmarked(path.read_text()) == []
