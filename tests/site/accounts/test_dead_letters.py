"""Account mail that waits for the mail server is dropped once what it holds has ended."""

from accounts.mail import letters
from tests.support.play import browser, collect
from tests.support.scenes import PASSWORD, person


def test_a_confirmation_does_not_go_to_an_address_that_was_corrected(clock):
    client = browser(person("Eva", confirmed=False))
    for address in ("eva@exmaple.org", "eva@example.net"):
        client.post("/accounts/email/", {"action_add": "", "email": address, "password": PASSWORD})
    clock.run()
    assert [mail.to for mail in collect()] == [["eva@example.net"]]


def test_a_new_password_drops_a_reset_but_no_warning(ana, clock):
    letters.reset_password(ana, ana.email, "link")
    letters.address_changing(ana, "thief@example.org")
    new = dict.fromkeys(("password1", "password2"), "another-horse-7")
    browser(ana).post("/accounts/password/change/", {"oldpassword": PASSWORD, **new})
    clock.run()
    assert [mail.subject for mail in collect()] == ["UNO: Your address is changing"]


def test_a_code_is_not_sent_after_its_ten_minutes(ana, clock):
    letters.login_code(ana, "OLD")
    clock.jump(minutes=2)
    letters.login_code(ana, "NEW")
    clock.jump(minutes=9)
    clock.run()
    assert [mail.body.split()[-1] for mail in collect()] == ["NEW"]
