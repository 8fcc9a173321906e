"""What people say at a table."""

from django import forms
from django.utils.translation import gettext_lazy as _

from games.services.people import chat


class ChatForm(forms.Form):
    text = forms.CharField(max_length=chat.MAX_LENGTH, error_messages={"required": _("Type a message first.")})

    def clean_text(self) -> str:
        return " ".join(self.cleaned_data["text"].split())
