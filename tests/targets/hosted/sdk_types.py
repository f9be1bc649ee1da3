"""Checks JSON against the vendors' own types. Unlike the SDKs, it refuses unknown fields."""

import dataclasses
import inspect
import types
from collections import abc
from functools import cache
from typing import Annotated, Any, Literal, NotRequired, Required, Union, get_args, get_origin

import pydantic
import pytest
from typing_extensions import get_type_hints, is_typeddict


class Mismatch(Exception):
    pass


def sdk(module):
    return pytest.importorskip(module, reason="needs the 'sdks' extra")


@cache
def _fields(kind):
    """Each field's name on the wire, with its type and whether it is required."""
    if is_typeddict(kind):
        hints = get_type_hints(kind, include_extras=True)
        return {
            name: (hint, get_origin(hint) is Required or _is_total(kind, name, hint))
            for name, hint in hints.items()
        }
    if dataclasses.is_dataclass(kind):
        hints = get_type_hints(kind)
        fields = dataclasses.fields(kind)
        return {f.name: (hints[f.name], f.default is dataclasses.MISSING) for f in fields}
    if issubclass(kind, pydantic.BaseModel):
        kind.model_rebuild()
        return {f.alias or n: (f.annotation, f.is_required()) for n, f in kind.model_fields.items()}
    return None


def _is_total(kind, name, hint):
    return name in kind.__required_keys__ and get_origin(hint) is not NotRequired


def _expect(holds, value, kind, at):
    if not holds:
        raise Mismatch(f"{at}: {value!r} is not {kind}")


def conform(value, kind, at="body"):
    origin, arguments = get_origin(kind), get_args(kind)
    if hasattr(origin or kind, "__value__"):  # a named alias, whose parameter can only be wrapped
        alias = (origin or kind).__value__
        return conform(value, alias[arguments] if arguments else alias, at)
    if kind in (Any, object):
        return None
    if origin in (Annotated, Required, NotRequired):
        return conform(value, arguments[0], at)
    if origin in (Union, types.UnionType):
        return _conform_to_one(value, arguments, at)
    if origin is Literal:
        return _expect(value in arguments, value, kind, at)
    if origin in (dict, abc.Mapping):
        _expect(isinstance(value, dict), value, kind, at)
        return [conform(item, arguments[1], f"{at}.{name}") for name, item in value.items()]
    if origin is not None:
        _expect(isinstance(value, list), value, kind, at)
        return [conform(item, arguments[0], f"{at}[{n}]") for n, item in enumerate(value)]
    fields = _fields(kind)
    if fields is None:
        return _expect(isinstance(value, (int, float) if kind is float else kind), value, kind, at)
    _expect(isinstance(value, dict), value, kind, at)
    missing = {name for name, (_, required) in fields.items() if required} - set(value)
    if unknown := set(value) - set(fields):
        raise Mismatch(f"{at}: {kind.__name__} has no {unknown}")
    if missing:
        raise Mismatch(f"{at}: {kind.__name__} needs {missing}")
    return [conform(item, fields[name][0], f"{at}.{name}") for name, item in value.items()]


def _conform_to_one(value, kinds, at):
    reasons = []
    for kind in kinds:
        try:
            # Cohere's enums are a union with Any, which would let every word through.
            if kind is not Any or (len(kinds) == 2 and type(None) in kinds):
                return conform(value, kind, at)
        except Mismatch as error:
            reasons.append(str(error))
    raise Mismatch(" / ".join(reasons))


def typed(module, name):
    return lambda body: conform(body, getattr(sdk(module), name))


def anthropic_request(body):
    # The SDK speaks a later version of the API than we do, which has no temperature.
    body = {name: value for name, value in body.items() if name != "temperature"}
    conform(body, sdk("anthropic.types.message_create_params").MessageCreateParamsNonStreaming)


def _gemini(name, value):
    try:
        getattr(sdk("google.genai.types"), name).model_validate(value)  # it forbids extra fields
    except pydantic.ValidationError as error:
        raise Mismatch(str(error)) from None


def gemini_request(body):
    names = {"contents": "Content", "tools": "Tool"}
    names |= {"systemInstruction": "Content", "generationConfig": "GenerationConfig"}
    for field, value in body.items():
        _expect(field in names, field, "a field", "body")
        for item in value if isinstance(value, list) else [value]:
            _gemini(names[field], item)


def gemini_reply(body):
    _gemini("GenerateContentResponse", body)


@cache
def converse():
    loader = sdk("botocore.loaders").Loader()
    service = loader.load_service_model("bedrock-runtime", "service-2")
    return sdk("botocore.model").ServiceModel(service).operation_model("Converse")


def _bedrock(body, shape):
    report = sdk("botocore.validate").ParamValidator().validate(body, shape)
    if report.has_errors():
        raise Mismatch(report.generate_report())


def bedrock_request(body):
    _bedrock({**body, "modelId": "m"}, converse().input_shape)


def bedrock_reply(body):
    _bedrock(body, converse().output_shape)


def cohere_request(body):
    chat = sdk("cohere.v2.client").V2Client.chat
    for name, value in body.items():
        _expect(name in inspect.signature(chat).parameters, name, "a field", "body")
        conform(value, get_type_hints(chat)[name], name)


def huggingface_request(body):
    hub = sdk("huggingface_hub")
    conform({**body, "messages": []}, hub.ChatCompletionInput)
    for message in body["messages"]:
        # Only its type for a reply's message has a call's arguments and a result's id.
        conform(message, hub.ChatCompletionInputMessage | hub.ChatCompletionOutputMessage)


def ollama_request(body):
    ollama = sdk("ollama._types")
    # The server has `truncate` and `shift`, and the SDK does not. It takes any mapping as a
    # message or as options, so those are checked by themselves.
    conform({k: v for k, v in body.items() if k not in ("truncate", "shift")}, ollama.ChatRequest)
    conform(body["messages"], list[ollama.Message])
    conform(body["options"], ollama.Options)


def replicate_request(body):
    # The keys of `input` are each model's own, so the SDK knows nothing of them.
    known = inspect.signature(sdk("replicate.prediction")._create_prediction_body).parameters
    _expect("input" in body and set(body) <= set(known), body, "a prediction's request", "body")


def replicate_reply(body):
    prediction = sdk("replicate.prediction").Prediction
    _expect(set(body) <= set(prediction.__fields__), body, "a prediction", "body")
    try:
        prediction(**body)
    except ValueError as error:
        raise Mismatch(str(error)) from None
