from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.db.models.signals import post_save
from django.utils.translation import gettext_lazy as _


class AccountsConfig(AppConfig):
    name = "accounts"
    verbose_name = _("People")

    def ready(self) -> None:
        from .entry import sharers
        from .sessions import note_login

        user_logged_in.connect(note_login)
        user_logged_out.connect(sharers.take_off)
        post_save.connect(sharers.end_if_inactive, self.get_model("User"))
