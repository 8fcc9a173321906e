"""Refusals of Django and allauth that players meet, listed so that the site's catalogues can word them.

The libraries' own translations address the reader more formally than the site does. Only `make messages` reads this.
"""

from django.utils.translation import gettext_noop, ngettext_lazy

gettext_noop("Enter a whole number.")
gettext_noop("Enter a valid date.")
gettext_noop("Enter a valid time.")
gettext_noop("Enter a valid email address.")
gettext_noop("Select a valid choice. %(value)s is not one of the available choices.")
gettext_noop("Ensure this value is less than or equal to %(limit_value)s.")
gettext_noop("Ensure this value is greater than or equal to %(limit_value)s.")
ngettext_lazy(
    "Ensure this value has at most %(limit_value)d character (it has %(show_value)d).",
    "Ensure this value has at most %(limit_value)d characters (it has %(show_value)d).",
)
gettext_noop("The submitted file is empty.")
gettext_noop("The username and/or password you specified are not correct.")
gettext_noop("The email address and/or password you specified are not correct.")
gettext_noop("Too many failed login attempts. Try again later.")
gettext_noop("Please type your current password.")
gettext_noop("You must type the same password each time.")
