"""Anybody: sign_in, use_link, join and reset. Signed in: sign_out and account/… Leads: people/…"""

from django.contrib.auth.views import LogoutView
from django.urls import path

from apps.accounts.views import account, api_tokens, entering, people

app_name = "accounts"
urlpatterns = [
    path("sign-in/", entering.SignIn.as_view(), name="sign_in"),
    path("sign-in/<str:token>/", entering.use_link, name="use_link"),
    path("join/<str:token>/", entering.join, name="join"),
    path("new-password/<str:token>/", entering.reset, name="reset"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("account/", account.account, name="account"),
    path("account/languages/", account.languages, name="languages"),
    path("account/tokens/", api_tokens.page, name="tokens"),
    path("account/tokens/<int:token_id>/revoke/", api_tokens.revoke, name="revoke_token"),
    path("people/", people.people, name="people"),
    path("people/invitations/", people.invite, name="invite"),
    path("people/invitations/<int:invitation_id>/revoke/", people.revoke, name="revoke"),
    path("people/<int:user_id>/", people.person_page, name="person"),
    path("people/<int:user_id>/change/", people.change, name="change"),
    path("people/<int:user_id>/deactivate/", people.deactivate, name="deactivate"),
    path("people/<int:user_id>/reactivate/", people.reactivate, name="reactivate"),
    path("people/<int:user_id>/reset-password/", people.reset_password, name="reset_password"),
]
