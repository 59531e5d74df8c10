from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from apps.accounts.models import User


def signed_in(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied("Sign in first.")
    return request.user


def require_lead(request: HttpRequest) -> User:
    user = signed_in(request)
    if not user.is_lead:
        raise PermissionDenied("Only a lead can do this.")
    return user


def require_reviewer(request: HttpRequest) -> User:
    user = signed_in(request)
    if not user.may_reveal:
        raise PermissionDenied("Only a reviewer or a lead can do this.")
    return user
