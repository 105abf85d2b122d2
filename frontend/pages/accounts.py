"""Joining, signing in, passwords and API tokens."""

from typing import Any, cast

from axes.utils import reset as forget_failures
from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm
from django.contrib.messages.views import SuccessMessageMixin
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotator.models import User
from annotator.scheme import InputError
from annotator.services.accounts import ResetTokens, create_token, throttled_name
from annotator.services.invitations import accept_invitation, find_invitation
from frontend.pages import SignedInRequest, posted

PASSWORD_BACKEND = "django.contrib.auth.backends.ModelBackend"
PASSWORD_HINT = "At least 8 characters, and not a common password."


class AccountForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {
            "username": "Your team sees this name. Use letters, digits and . _ - @, with no spaces."
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = PASSWORD_HINT
        self.fields["password2"].help_text = ""
        self.fields["password2"].label = "Password again"


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": "The username or password is wrong."
    }


class TokenForm(forms.Form):
    name = forms.CharField(label="What is the token for?", max_length=100)


@login_not_required
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = find_invitation(token)
    if invitation is None:
        return render(request, "accounts/spent.html", status=410)
    is_new = not request.user.is_authenticated
    form = AccountForm(posted(request))
    if request.method == "POST" and (not is_new or form.is_valid()):
        user = form.save(commit=False) if is_new else cast(User, request.user)
        try:
            accept_invitation(invitation, user)
        except InputError:
            return render(request, "accounts/spent.html", status=410)
        except IntegrityError:
            form.add_error("username", "Someone has just taken this name.")
        else:
            login(request, user, backend=PASSWORD_BACKEND)
            return redirect(invitation.project or "home")
    return render(request, "accounts/join.html", {"invitation": invitation, "form": form})


class SignIn(auth.LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(has_accounts=User.objects.exists(), **kwargs)


class ChangePassword(SuccessMessageMixin, auth.PasswordChangeView):  # type: ignore[type-arg]
    template_name = "accounts/password.html"
    success_url = reverse_lazy("account")
    success_message = "Your password is changed."


class ResetPassword(auth.PasswordResetConfirmView):
    template_name = "accounts/password.html"
    token_generator = ResetTokens()
    post_reset_login = True
    post_reset_login_backend = PASSWORD_BACKEND
    success_url = reverse_lazy("home")

    def form_valid(self, form: Any) -> HttpResponse:
        # Whoever held the account before keeps nothing: a new password ends their sessions too.
        form.user.tokens.all().delete()
        forget_failures(username=throttled_name(self.request, {"username": form.user.username}))
        return super().form_valid(form)


@never_cache
def account(request: SignedInRequest) -> HttpResponse:
    form, secret = TokenForm(posted(request)), None
    if form.is_valid():
        secret = create_token(request.user, form.cleaned_data["name"])
        form = TokenForm()
    context = {"form": form, "secret": secret, "tokens": request.user.tokens.order_by("pk")}
    return render(request, "accounts/account.html", context)


@require_POST
def revoke_token(request: SignedInRequest, pk: int) -> HttpResponse:
    get_object_or_404(request.user.tokens, pk=pk).delete()
    messages.success(request, "The token no longer works.")
    return redirect("account")


urlpatterns = [
    path("join/<token>/", join, name="join"),
    path("sign-in/", SignIn.as_view(), name="sign-in"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign-out"),
    path("account/", account, name="account"),
    path("account/password/", ChangePassword.as_view(), name="change-password"),
    path("account/tokens/<int:pk>/revoke/", revoke_token, name="revoke-token"),
    path("reset/<uidb64>/<token>/", ResetPassword.as_view(), name="reset-password"),
]
