"""The form that asks for a model to be trained."""

from django import forms

from annotation_site.models import TrainedModel


class TrainingForm(forms.ModelForm):
    class Meta:
        model = TrainedModel
        fields = ["kind", "form", "carry"]
