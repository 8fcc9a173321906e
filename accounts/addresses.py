"""A person's mail address.

`User.email` is the address in use: the only one that logs in, resets the password or gets game mail. allauth's
`EmailAddress` rows say whether it is confirmed, and hold at most one other, which waits to replace it.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.utils.translation import get_language, gettext as _

from . import letters
from .links import site_link
from .localize import reading_as
from .models import User


def owners(address: str) -> list[User]:
    """Whose address in use this is. Only accounts made by command, or by an earlier release, can share one."""
    users = list(User.objects.filter(email=address.lower())) if address else []
    return [user for user in users if user.address_confirmed()] or users


def active_owners(address: str) -> list[User]:
    return [user for user in owners(address) if user.is_active]


def need_free(address: str, user: User | None = None) -> None:
    if (found := owners(address)) and user not in found:
        raise ValidationError(_("Another account already has this address."))


@contextmanager
def claiming(address: str, user: User | None = None) -> Iterator[None]:
    """A transaction in which the address is free, and nobody else can take it."""
    with transaction.atomic():
        if connection.vendor == "postgresql":  # SQLite has one writer at a time anyway
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [address])
        need_free(address, user)
        yield


def pending(user: User) -> str:
    """The address that takes over once it is confirmed, if there is one."""
    return user.emailaddress_set.exclude(email=user.email).values_list("email", flat=True).first() or ""


def change(user: User, address: str) -> None:
    """A confirmed address stays in use until the new one is confirmed too. Any other is replaced at once."""
    with claiming(address, user):
        if not user.address_confirmed():
            put_in_use(user, address)
        elif address != pending(user):
            cancel_change(user)
            EmailAddress.objects.create(user=user, email=address)
            with reading_as(user, get_language()):
                letters.address_changing(user, address)


def cancel_change(user: User) -> None:
    _forget_all_but(user, user.email)


def put_in_use(user: User, address: str) -> None:
    _forget_all_but(user, address)
    user.email, user.mail_failing = address, False
    user.save(update_fields=["email", "mail_failing"])
    if address:
        EmailAddress.objects.update_or_create(user=user, email=address, defaults={"primary": True})


def _forget_all_but(user: User, address: str) -> None:
    """The links that were mailed to the others end with their rows."""
    user.emailaddress_set.exclude(email=address).delete()


def send_link(user: User, address: str) -> None:
    # An account made by command has no row yet.
    row, _new = EmailAddress.objects.get_or_create(user=user, email=address)
    with reading_as(user, get_language()):
        letters.confirm_address(user, address, site_link("account_confirm_email", EmailConfirmationHMAC(row).key))


def confirm(user: User, address: str) -> None:
    with claiming(address, user):
        put_in_use(user, address)
        user.emailaddress_set.update(verified=True)
