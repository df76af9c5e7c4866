from django import forms

from seenbefore.accounts.models import ApiToken, Scope, User
from seenbefore.base.forms import faults_of


def problems_of(form: forms.BaseForm) -> str:
    """A form's errors, for the terminal."""
    return " ".join(faults_of(forms.ValidationError(form.errors.as_data())))


class TokenForm(forms.Form):
    name = forms.CharField(
        max_length=100,
        help_text="Who uses it, such as alertmanager-eu. Keep the name when you replace a token.",
    )
    scopes = forms.MultipleChoiceField(
        label="It may", choices=Scope, initial=[Scope.READ], widget=forms.CheckboxSelectMultiple
    )

    def issue(self) -> str:
        return ApiToken.issue(self.cleaned_data["name"], set(self.cleaned_data["scopes"]))


class NewUserForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["username", "email", "role"]
        labels = {"email": "E-mail (optional)"}

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        if other := User.objects.filter(username__iexact=name).first():
            raise forms.ValidationError(f"The user {other} already exists.")
        return name


class EmailForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["email"]
        labels = {"email": "E-mail"}
