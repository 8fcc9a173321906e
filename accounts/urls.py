from django.urls import include, path

from . import views

urlpatterns = [
    path("accounts/", include("allauth.account.urls")),
    path("language/", views.language, name="language"),
    # Short, because a long List-Unsubscribe header gets folded and then ignored.
    path("u/<slug:token>", views.unsubscribe, name="unsubscribe"),
]
