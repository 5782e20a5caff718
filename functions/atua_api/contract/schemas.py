"""The contract's schemas: pydantic's, with each game's shapes put into the shared models."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, models_json_schema

from atua_api.delivery.events import WebhookEvent
from atua_api.service.events import Event
from atua_engine.catalogue import is_built_in
from atua_engine.events import EventData
from atua_engine.game import Action, AnyGame, Entry
from atua_engine.game.shapes import HostAction
from atua_engine.match import events
from atua_engine.match.records import ActionsOpened, outcome_model, record_model
from atua_engine.model import Json, Model
from atua_engine.season import events as season_events

_PREFIX = "#/components/schemas/"
_INPUT_SHAPES = ("settings", "entry", "action", "host_action")
_OUTPUT_SHAPES = (
    *("settings", "opening", "view", "offer", "record", "outcome", "result", "summary"),
    "introduction",
    *("events", "explanation"),
)
_OF_A_LATER_GAME: Json = {
    "offer": {"$ref": _PREFIX + "LaterOffer"},
    "result": {
        "type": "object",
        "properties": {"winners": {"type": "array", "items": {"type": "string"}}},
        "required": ["winners"],
    },
}
_Wanted = tuple[Any, JsonSchemaMode]


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def reference(name: str) -> Json:
    return {"$ref": _PREFIX + name}


class Schemas:
    def __init__(
        self,
        games: Sequence[AnyGame],
        inputs: Iterable[type[Model]],
        outputs: Iterable[type[Model]],
    ) -> None:
        self.games = games
        self.by_name: Json = {}
        self._names: dict[tuple[str, Any, JsonSchemaMode], str] = {}
        shared_events = sorted(
            {*events.SHARED.values(), *season_events.BY_TYPE.values()},
            key=lambda model: model.__name__,
        )
        taken: list[_Wanted] = [(model, "validation") for model in inputs]
        given: list[_Wanted] = [
            (m, "serialization") for m in (*outputs, *shared_events, WebhookEvent)
        ]
        self._generate(
            "", [*taken, *given, *(w for g in games if not _space(g) for w in _models(g))]
        )
        for game in filter(_space, games):
            self._generate(_space(game), _models(game))
        self._input_names = {self._names["", *wanted] for wanted in taken}
        self._events = [("", model) for model in shared_events] + [
            (_space(game), model)
            for game in games
            for shape in ("events", "explanation")
            for model in _shape(game, shape)
        ]
        for name, schema in list(self.by_name.items()):
            schema.pop("title", None)
            if "x-game-part" in json.dumps(schema):
                self._fill_in_games(name, schema)
        self._type_events(Event, "Event")
        self._type_events(WebhookEvent, "Webhook")

    def of(self, model: type[Model], mode: JsonSchemaMode) -> Json:
        """Returns a reference to a model. A base such as `Action` is the union of the games'."""
        shape = {
            Action: "action",
            HostAction: "host_action",
            Entry: "entry",
            EventData: "explanation",
        }.get(model)
        if shape is None:
            return reference(self._names["", model, mode])
        name = f"Any{shape.title().replace('_', '')}"
        names = self._names_of(self.games, shape, mode)
        if model is EventData:
            names.append(self._names["", ActionsOpened, mode])
        self.by_name[name] = self._one_of(names, "type")
        return reference(name)

    def any_of(self, name: str, models: Sequence[type[Model]], mode: JsonSchemaMode) -> Json:
        names = [self._names["", model, mode] for model in models]
        self.by_name[name] = self._one_of(names, "type")
        return reference(name)

    def _generate(self, space: str, wanted: Sequence[_Wanted]) -> None:
        references, generated = models_json_schema(
            wanted, ref_template=_PREFIX + space + "{model}", schema_generator=_Generator
        )
        self._names |= {(space, *key): _name(_renamed(ref)) for key, ref in references.items()}
        self.by_name |= {
            space + name: schema for name, schema in _renamed(generated["$defs"]).items()
        }

    def _names_of(self, games: Iterable[AnyGame], shape: str, mode: JsonSchemaMode) -> list[str]:
        names = (self._names[_space(g), model, mode] for g in games for model in _shape(g, shape))
        return list(dict.fromkeys(names))

    def _open_ended(self, union: Json, name: str, shape: Json) -> Json:
        """Adds a variant for what a later version may send, for generated clients to pass over."""
        if "discriminator" not in union:
            return union
        tag, mapping = union["discriminator"].values()
        later = self.by_name.setdefault(
            name,
            {
                "description": "Of a kind that this contract does not have. Pass over it.",
                "type": "object",
                "properties": shape["properties"] | {tag: {"type": "string", "not": {"enum": []}}},
                "required": shape["required"],
            },
        )
        known = later["properties"][tag]["not"]
        known["enum"] = sorted({*known["enum"], *mapping})
        return {
            "oneOf": [*union["oneOf"], reference(name)],
            "discriminator": {"propertyName": tag, "mapping": mapping | {"later": _PREFIX + name}},
        }

    def _one_of(self, names: Sequence[str], tag: str) -> Json:
        if len(names) == 1:
            return reference(names[0])
        by_tag = {_constant(self.by_name[name], tag): name for name in names}
        if None in by_tag or len(by_tag) < len(names):
            return {"anyOf": list(map(reference, names))}
        mapping = {value: _PREFIX + name for value, name in by_tag.items()}
        return {
            "oneOf": list(map(reference, names)),
            "discriminator": {"propertyName": tag, "mapping": mapping},
        }

    def _fill_in_games(self, name: str, schema: Json) -> None:
        mode: JsonSchemaMode = "validation" if name in self._input_names else "serialization"

        def filled(node: Any, games: Sequence[AnyGame]) -> Any:
            if isinstance(node, list):
                return [filled(inner, games) for inner in node]
            if not isinstance(node, dict):
                return node
            rest = {key: filled(v, games) for key, v in node.items() if key != "x-game-part"}
            shape = node.get("x-game-part")
            if not shape or not games:
                return rest | (_OF_A_LATER_GAME.get(shape, {"type": "object"}) if shape else {})
            union = self._one_of(self._names_of(games, shape, mode), "type")
            if shape == "offer":
                union = self._open_ended(
                    union, "LaterOffer", {"properties": {}, "required": ["type"]}
                )
            return rest | union

        if "game" not in schema["properties"]:
            self.by_name[name] = filled(schema, self.games)
            return
        variants = []
        for game in self.games:
            variants.append(_title(game) + name)
            variant = self.by_name[variants[-1]] = filled(schema, [game])
            variant["properties"]["game"] = {"type": "string", "const": game.id}
        union = self._one_of(variants, "game")
        if mode == "serialization":
            union = self._open_ended(union, f"Later{name}", filled(schema, []))
        self.by_name[name] = union

    def _type_events(self, envelope_model: type[Model], suffix: str) -> None:
        """Adds one schema for each type of event, in this envelope."""
        envelope = self.by_name[envelope_model.__name__]
        shared = {k: v for k, v in envelope["properties"].items() if k not in ("type", "data")}
        required = [name for name in envelope["required"] if name in shared]
        self.by_name[f"{suffix}Envelope"] = envelope | {"properties": shared, "required": required}
        names = []
        for space, model in self._events:
            data = reference(self._names[space, model, "serialization"])
            names.append(space + model.__name__ + suffix)
            typed = {"type": {"type": "string", "const": model.type}, "data": data}
            own = {"type": "object", "properties": typed, "required": list(typed)}
            self.by_name[names[-1]] = {"allOf": [reference(f"{suffix}Envelope"), own]}
        anything = envelope | {"properties": envelope["properties"] | {"data": {"type": "object"}}}
        union = self._open_ended(self._one_of(names, "type"), f"Later{suffix}", anything)
        self.by_name[envelope_model.__name__] = union

    def used_by(self, document: Json) -> Json:
        """Returns only the schemas that `document` reaches."""
        used: Json = {}
        text = json.dumps(document)
        while new := [n for n in self.by_name if n not in used and f'"{_PREFIX}{n}"' in text]:
            used |= {name: self.by_name[name] for name in new}
            text = json.dumps(used)
        return dict(sorted(used.items()))


def _constant(schema: Json, field: str) -> Any:
    """Returns the one value that a schema allows for a field, or None if it allows several."""
    own = schema.get("allOf", [schema])[-1]
    return own.get("properties", {}).get(field, {}).get("const")


def _space(game: AnyGame) -> str:
    """Returns a prefix for a game's model names, since two packages may use the same ones."""
    return "" if is_built_in(game) else game.id.title().replace("-", "_") + "_"


def _title(game: AnyGame) -> str:
    return _space(game) or type(game).__name__


def _models(game: AnyGame) -> list[_Wanted]:
    taken: list[_Wanted] = [(m, "validation") for s in _INPUT_SHAPES for m in _shape(game, s)]
    return taken + [(m, "serialization") for s in _OUTPUT_SHAPES for m in _shape(game, s)]


def _shape(game: AnyGame, shape: str) -> tuple[Any, ...]:
    derived = {"record": record_model(game), "outcome": outcome_model(game)}
    models = derived.get(shape) or getattr(game.shapes, shape) or ()
    return models if isinstance(models, tuple) else (models,)


def _name(ref: Json) -> str:
    return str(ref["$ref"]).removeprefix(_PREFIX)


def _renamed(schema: Any) -> Any:
    """Takes the hyphens out of the schemas' names, since generators make class names of those."""
    return json.loads(json.dumps(schema).replace('-Input"', 'Input"').replace('-Output"', '"'))
