import pytest

from tests.support.play import browser
from tests.support.receivers import Phone


@pytest.fixture
def service(receiver, settings):
    settings.UNO_NOTIFY_HOSTS = [receiver.host]
    return receiver


@pytest.fixture
def phone_of(service):
    """Turns notifications on for somebody, in a new browser, which is the phone's ``client``."""

    def subscribe(user, **headers):
        phone = Phone(service)
        phone.client = browser(user)
        assert phone.client.post("/settings/push/", phone.subscription, headers=headers).status_code == 302
        return phone

    return subscribe
