from pathlib import Path

from django import forms


class HubForm(forms.Form):
    revision = forms.RegexField(
        r"^\w[\w./-]*$",
        max_length=100,
        initial="main",
        label="Branch, tag or commit",
        strip=True,
        error_messages={"invalid": "Give a branch such as main, a tag, or a commit's id."},
    )


class PathForm(forms.Form):
    path = forms.CharField(max_length=1000, label="Folder or parquet file")

    def clean_path(self) -> str:
        path: str = self.cleaned_data["path"].strip("\"'")  # file managers copy a path with quotes
        if not (Path(path).is_absolute() or path.startswith("~")):
            raise forms.ValidationError("Give the full path, as it is on the machine that runs the console.")
        return path
