"""The form for an offered action."""

from typing import Any

from atua_engine.game import Action, Form, Scene, forms
from atua_engine.model import Json


def schema_of(form: Form, action: type[Action], type: str, scene: Scene[Any]) -> Json:
    """Of the whole body to post."""
    fixed = {"type": forms.fixed(type)}
    if "round" in action.model_fields:
        fixed["round"] = forms.fixed(scene.round)
    more = {"description": form.description} if form.description else {}
    return forms.group(form.label, {**fixed, **form.fields, **fixed}, **more)
