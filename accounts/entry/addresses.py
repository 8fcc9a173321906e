"""A person's mail address.

`User.email` is the address in use: the only one that logs in, resets the password or gets game mail. allauth's
`EmailAddress` rows say whether it is confirmed, and hold at most one other, which waits to replace it.

Anybody can type any address, so several accounts may have the same one until one of them confirms it.
"""

from collections.abc import Iterable

from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.http import HttpRequest
from django.utils.translation import get_language, gettext as _

from accounts import typed
from accounts.links import site_link
from accounts.localize import reading_as
from accounts.mail import letters
from accounts.models import User

from . import cookies

_NOT_POSSESSIONS = ("emailaddress", "letters")


def _confirmed_by(address: str) -> User | None:
    return User.objects.filter(email=address, emailaddress__email=address, emailaddress__verified=True).first()


def _some_who_gave(address: str, known: Iterable[int] = ()) -> list[User]:
    """The ``known``, first two and last accounts with this address. Not all: each costs a password hash or a mail."""
    all_of_them = User.objects.filter(email=address).exclude(email="").order_by("pk")
    return list(dict.fromkeys([*all_of_them.filter(pk__in=known), *all_of_them[:2], *all_of_them.reverse()[:1]]))


def accounts_at(address: str) -> list[User]:
    """The accounts that may log in by this address and their own password."""
    return list(dict.fromkeys(filter(None, [_confirmed_by(address), *_some_who_gave(address)])))


def active_owners(request: HttpRequest, address: str) -> list[User]:
    """The accounts that a reset or a code for this address is about: whoever confirmed it, if anybody has."""
    owner = _confirmed_by(address)
    return [
        user for user in ([owner] if owner else _some_who_gave(address, cookies.accounts(request))) if user.is_active
    ]


def owner_for_code(request: HttpRequest, address: str) -> User | None:
    """The account that a code for this address logs in to. An empty one comes last, or it would take the address."""
    owners = active_owners(request, address)
    return max(owners, key=lambda user: (cookies.has_been(request, user), not _is_empty(user)), default=None)


def opens_by_mail(request: HttpRequest, user: User) -> bool:
    """Whether a reset link or a code may open this account here. An unconfirmed address may be a stranger's."""
    return user.address_confirmed() or cookies.has_been(request, user) or _is_empty(user)


def _is_empty(user: User) -> bool:
    theirs = (
        relation.related_model._base_manager.filter(**{relation.field.name: user})
        for relation in User._meta.related_objects
        if relation.name not in _NOT_POSSESSIONS
    )
    return not (user.is_staff or user.is_superuser or any(rows.exists() for rows in theirs))


def need_free(address: str) -> None:
    if _confirmed_by(address):
        raise ValidationError(_("Another account already has this address."))


def pending(user: User) -> str:
    """The address that takes over once it is confirmed, if there is one."""
    return user.emailaddress_set.exclude(email=user.email).values_list("email", flat=True).first() or ""


@transaction.atomic
def change(user: User, address: str) -> None:
    """Change the address: at once if the one in use is unconfirmed, or else when the new one is confirmed."""
    if not user.address_confirmed():
        put_in_use(user, address)
    elif address != pending(user):
        cancel_change(user)
        EmailAddress.objects.create(user=user, email=address)
        with reading_as(user, get_language()):
            letters.address_changing(user, typed.as_written(address))


def cancel_change(user: User) -> None:
    _forget_all_but(user, user.email)


def put_in_use(user: User, address: str) -> None:
    _forget_all_but(user, address)
    user.email, user.mail_failing = address, False
    user.save(update_fields=["email", "mail_failing"])
    if address:
        EmailAddress.objects.update_or_create(user=user, email=address, defaults={"primary": True})


def _forget_all_but(user: User, address: str) -> None:
    """Delete the account's other addresses, which ends the links that were mailed to them."""
    user.emailaddress_set.exclude(email=address).delete()
    user.letters.exclude(key="").exclude(address=address).delete()


def send_link(user: User, address: str) -> None:
    """Mail the link that confirms the address or, if it is another account's, tell that account's owner."""
    # An account made by command has no row yet.
    row, _new = EmailAddress.objects.get_or_create(user=user, email=address)
    if owner := _confirmed_by(address):
        with reading_as(owner):
            letters.already_signed_up(owner)
        return
    with reading_as(user, get_language()):
        letters.confirm_address(user, address, site_link("account_confirm_email", EmailConfirmationHMAC(row).key))


def confirm(user: User, address: str) -> None:
    """Make the address this account's alone. Others that only gave it keep their games, and have no address."""
    try:
        with transaction.atomic():
            # In one order, since each of them may be confirming it at this moment.
            rivals = list(
                User.objects.select_for_update(no_key=True).filter(Q(email=address) | Q(pk=user.pk)).order_by("pk")
            )
            put_in_use(user, address)
            user.emailaddress_set.update(verified=True)
            for other in (other for other in rivals if other != user):
                put_in_use(other, "")
    except IntegrityError:  # allauth's table lets one account confirm it
        raise ValidationError(_("Another account already has this address.")) from None
