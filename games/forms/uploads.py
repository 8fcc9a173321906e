"""Bringing a record to watch."""

from django import forms
from django.utils.translation import gettext_lazy as _


class UploadForm(forms.Form):
    record = forms.FileField(label=_("Game record"), widget=forms.FileInput(attrs={"accept": ".json,application/json"}))
