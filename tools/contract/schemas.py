"""The contract's schemas: pydantic's, with each game's shapes put into the shared models."""

import inspect
import json
from collections.abc import Iterable, Sequence
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, models_json_schema

from atua_api.store.feed import Event
from atua_api.webhooks.delivery import WebhookEvent
from atua_engine import match_events
from atua_engine.events import EventData
from atua_engine.game import Action, Entry, Game, Json
from atua_engine.games import GAMES
from atua_engine.model import Model

_PREFIX = "#/components/schemas/"
_INPUT_SHAPES = ("settings", "entry", "action")
_OUTPUT_SHAPES = ("settings", "opening", "view", "offer", "stood", "outcome", "result", "summary")


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def reference(name: str) -> Json:
    return {"$ref": _PREFIX + name}


class Schemas:
    def __init__(self, inputs: Iterable[type[Model]], outputs: Iterable[type[Model]]) -> None:
        games = GAMES.values()
        shared = [m for _, m in inspect.getmembers(match_events, inspect.isclass)]
        self._events = [m for m in shared if m is not EventData and issubclass(m, EventData)]
        self._events += [m for g in games for s in ("events", "explanation") for m in _shape(g, s)]
        taken = [*inputs, *(m for g in games for s in _INPUT_SHAPES for m in _shape(g, s))]
        given = [*outputs, *(m for g in games for s in _OUTPUT_SHAPES for m in _shape(g, s))]
        wanted: list[tuple[type[Model], JsonSchemaMode]] = [
            *((model, "validation") for model in taken),
            *((model, "serialization") for model in (*given, *self._events, WebhookEvent)),
        ]
        references, generated = models_json_schema(
            wanted, ref_template=_PREFIX + "{model}", schema_generator=_Generator
        )
        self._references = {key: _renamed(value) for key, value in references.items()}
        self._input_names = {_name(self._references[model, "validation"]) for model in taken}
        self.by_name: Json = _renamed(generated["$defs"])
        for name, schema in list(self.by_name.items()):
            schema.pop("title", None)
            if "x-game-part" in json.dumps(schema):
                self._fill_in_games(name, schema)
        self._type_events(Event, "Event")
        self._type_events(WebhookEvent, "Webhook")

    def of(self, model: type[Model], mode: JsonSchemaMode) -> Json:
        """The bases that games extend stand for the union of what the games make of them."""
        shape = {Action: "action", Entry: "entry", EventData: "explanation"}.get(model)
        if shape is None:
            return dict(self._references[model, mode])
        name = f"Any{shape.title()}"
        self.by_name[name] = self._union(GAMES.values(), shape, mode)
        return reference(name)

    def _union(self, games: Iterable[Game[Any, Any]], shape: str, mode: JsonSchemaMode) -> Json:
        models = dict.fromkeys(model for game in games for model in _shape(game, shape))
        return self._one_of([_name(self._references[model, mode]) for model in models], "type")

    def _one_of(self, names: Sequence[str], tag: str) -> Json:
        if len(names) == 1:
            return reference(names[0])
        by_tag = {self.by_name[n]["properties"].get(tag, {}).get("const"): n for n in names}
        if None in by_tag or len(by_tag) < len(names):
            return {"anyOf": list(map(reference, names))}
        mapping = {value: _PREFIX + name for value, name in by_tag.items()}
        return {
            "oneOf": list(map(reference, names)),
            "discriminator": {"propertyName": tag, "mapping": mapping},
        }

    def _fill_in_games(self, name: str, schema: Json) -> None:
        mode: JsonSchemaMode = "validation" if name in self._input_names else "serialization"

        def filled(node: Any, games: Sequence[Game[Any, Any]]) -> Any:
            if isinstance(node, list):
                return [filled(inner, games) for inner in node]
            if not isinstance(node, dict):
                return node
            rest = {key: filled(v, games) for key, v in node.items() if key != "x-game-part"}
            shape = node.get("x-game-part")
            return rest | self._union(games, shape, mode) if shape else rest

        if "game" not in schema["properties"]:
            self.by_name[name] = filled(schema, list(GAMES.values()))
            return
        variants = []
        for game in GAMES.values():
            variants.append(type(game).__name__ + name)
            variant = self.by_name[variants[-1]] = filled(schema, [game])
            variant["properties"]["game"] = {"type": "string", "const": game.id}
        self.by_name[name] = self._one_of(variants, "game")

    def _type_events(self, envelope_model: type[Model], suffix: str) -> None:
        """One schema for each type of event, in this envelope."""
        envelope = self.by_name[envelope_model.__name__]
        names = []
        for model in self._events:
            data = self._references[model, "serialization"]
            names.append(model.__name__ + suffix)
            typed = {"type": {"type": "string", "const": model.type}, "data": data}
            self.by_name[names[-1]] = envelope | {"properties": envelope["properties"] | typed}
        self.by_name[envelope_model.__name__] = self._one_of(names, "type")

    def used_by(self, document: Json) -> Json:
        """Only the schemas that `document` reaches."""
        used: Json = {}
        text = json.dumps(document)
        while new := [n for n in self.by_name if n not in used and f'"{_PREFIX}{n}"' in text]:
            used |= {name: self.by_name[name] for name in new}
            text = json.dumps(used)
        return dict(sorted(used.items()))


def _shape(game: Game[Any, Any], shape: str) -> tuple[Any, ...]:
    models = getattr(game.shapes, shape) or ()
    return models if isinstance(models, tuple) else (models,)


def _name(ref: Json) -> str:
    return str(ref["$ref"]).removeprefix(_PREFIX)


def _renamed(schema: Any) -> Any:
    """Generators make class names of these, and a hyphen would not survive that."""
    return json.loads(json.dumps(schema).replace('-Input"', 'Input"').replace('-Output"', '"'))
