"""The Portuguese catalogue covers every text, and no template says anything outside it."""

import gettext
import os
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser

import polib
import pytest

from tests.support.processes import need
from tests.support.sites import ROOT

CATALOGUE = "unosite/locale/pt_BR/LC_MESSAGES/django"
# The same in both languages, or a language's name for itself.
UNIVERSAL = re.compile(r"Contra UNO!|UNO!|unosite|SHA-256|Português|English")


def entries(root):
    return {(entry.msgctxt, entry.msgid, entry.msgid_plural): entry for entry in polib.pofile(root / f"{CATALOGUE}.po")}


def test_the_catalogue_holds_exactly_the_texts_in_the_source(tmp_path):
    need("xgettext")
    for folder in ("unosite", "accounts", "games", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__", "*.po"))
    env = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    # With no settings, Django writes to the nearest folder called locale.
    (tmp_path / "locale").mkdir()
    subprocess.run([sys.executable, "-m", "django", "makemessages", "-l", "pt_BR"], cwd=tmp_path, env=env, check=True)
    found = {
        (entry.msgctxt, entry.msgid, entry.msgid_plural)
        for path in tmp_path.rglob("django.po")
        for entry in polib.pofile(path)
    }
    assert found == set(entries(ROOT)), "run `make messages`"


def test_every_text_is_translated_with_the_same_placeholders():
    for entry in entries(ROOT).values():
        assert entry.translated(), entry.msgid
        source, translation = entry.msgid_plural or entry.msgid, entry.msgstr or entry.msgstr_plural[1]
        assert set(re.findall(r"%(?:\(\w+\))?[sd]", source)) == set(re.findall(r"%(?:\(\w+\))?[sd]", translation))


def test_the_compiled_catalogue_is_current():
    with (ROOT / f"{CATALOGUE}.mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    for (context, text, plural), entry in entries(ROOT).items():
        if plural:
            assert [compiled.ngettext(text, plural, n) for n in (1, 2)] == list(entry.msgstr_plural.values())
        else:
            assert (compiled.pgettext(context, text) if context else compiled.gettext(text)) == entry.msgstr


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
