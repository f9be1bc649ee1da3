"""Each provider as a loopback server can play it: its path, its key, its types and its replies.

`reply(text, reason, call)` is a body that counts 10 tokens in and 5 out. With `call`, it also
holds `THOUGHT`, signed where the provider signs, and a call to `save_note`.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass

from support.server import chat
from targets.hosted import sdk_types as sdk
from targets.hosted.sdk_types import typed

THOUGHT = "A note is wanted."
SIGNATURE = "c2lnbmVkLXRob3VnaHQ="
ARGUMENTS = {"text": "MAPLE-7731"}
FUNCTION = {"name": "save_note", "arguments": json.dumps(ARGUMENTS)}
CALL = {"id": "call_7", "type": "function", "function": FUNCTION}


def openai_reply(text, reason, call=False, **more):
    return chat(text, reason, **({"tool_calls": [CALL], **more} if call else {}))


def huggingface_reply(text, reason, call=False):
    return {
        name: value
        for name, value in openai_reply(text, reason, call, reasoning=THOUGHT).items()
        if name != "object"
    } | {"system_fingerprint": "f"}


def openrouter_reply(text, reason, call=False):
    details = [{"type": "reasoning.encrypted", "data": SIGNATURE}]
    body = openai_reply(text, reason, call, reasoning=THOUGHT, reasoning_details=details)
    return {**body, "system_fingerprint": None}


def completions_reply(text, reason, call=False):
    choices = [{"index": 0, "text": f" {text}", "finish_reason": reason}]
    return {**chat(""), "object": "text_completion", "choices": choices}


def responses_reply(text, reason, call=False):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    said = {"id": "m1", "role": "assistant", "status": "completed", "content": content}
    output = [{"type": "message", **said, "phase": "commentary"}]
    if call:
        summary = [{"type": "summary_text", "text": THOUGHT}]
        thought = {"id": "r1", "summary": summary, "encrypted_content": SIGNATURE}
        called = {"type": "function_call", "call_id": "call_7", **FUNCTION}
        output = [{"type": "reasoning", **thought}, *output, called]
    usage = {
        "input_tokens": 10,
        "output_tokens": 5,
        "total_tokens": 15,
        "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
        "output_tokens_details": {"reasoning_tokens": 2},
    }
    end = {"status": "incomplete", "incomplete_details": {"reason": reason}}
    return {
        "id": "r",
        "object": "response",
        "created_at": 0,
        "model": "m",
        "error": None,
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        **({"status": reason} if reason == "completed" else end),
        "output": output,
        "usage": usage,
    }


def anthropic_reply(text, reason, call=False):
    content = [{"type": "text", "text": text}]
    if call:
        thought = {"type": "thinking", "thinking": THOUGHT, "signature": SIGNATURE}
        called = {"type": "tool_use", "id": "call_7", "name": "save_note", "input": ARGUMENTS}
        content = [thought, *content, called]
    usage = {"input_tokens": 6, "cache_read_input_tokens": 4, "output_tokens": 5}
    head = {"id": "m", "type": "message", "role": "assistant", "model": "m"}
    return {**head, "content": content, "stop_reason": reason, "usage": usage}


def gemini_reply(text, reason, call=False):
    parts = [{"text": text}]
    if call:
        called = {"functionCall": {"name": "save_note", "args": ARGUMENTS}}
        parts = [
            {"text": THOUGHT, "thought": True},
            *parts,
            called | {"thoughtSignature": SIGNATURE},
        ]
    usage = {"promptTokenCount": 10, "candidatesTokenCount": 3, "thoughtsTokenCount": 2}
    candidate = {"content": {"role": "model", "parts": parts}, "finishReason": reason}
    return {"candidates": [candidate], "usageMetadata": usage}


def bedrock_reply(text, reason, call=False):
    content = [{"text": text}]
    if call:
        thought = {"reasoningContent": {"reasoningText": {"text": THOUGHT, "signature": SIGNATURE}}}
        called = {"toolUse": {"toolUseId": "call_7", "name": "save_note", "input": ARGUMENTS}}
        content = [thought, *content, called]
    return {
        "output": {"message": {"role": "assistant", "content": content}},
        "stopReason": reason,
        "usage": {"inputTokens": 10, "outputTokens": 5, "totalTokens": 15},
        "metrics": {"latencyMs": 1},
    }


def cohere_reply(text, reason, call=False):
    message = {"role": "assistant", "content": [{"type": "text", "text": text}]}
    if call:
        message |= {"tool_plan": THOUGHT, "tool_calls": [CALL]}
    usage = {"billed_units": {"input_tokens": 10.0, "output_tokens": 5.0}}
    return {"id": "c", "finish_reason": reason, "message": message, "usage": usage}


def ollama_reply(text, reason, call=False):
    message = {"role": "assistant", "content": text}
    if call:
        called = {"function": {"name": "save_note", "arguments": ARGUMENTS}}
        message |= {"thinking": THOUGHT, "tool_calls": [called]}
    counts = {"prompt_eval_count": 10, "eval_count": 5}
    return {"model": "m", "message": message, "done": True, "done_reason": reason, **counts}


def replicate_reply(text, reason, call=False):
    """The reason "capped" stands for a job whose output is as long as its cap."""
    return {
        "id": "job1",
        "model": "lab/tiny",
        "version": "v",
        "error": None,
        "status": "succeeded" if reason == "capped" else reason,
        "input": {"max_tokens": 5 if reason == "capped" else 2048},
        "output": [text[:3], text[3:]],
        "metrics": {"input_token_count": 10, "output_token_count": 5},
    }


@dataclass(frozen=True)
class Vendor:
    kind: str
    path: str
    variable: str
    check_request: Callable
    check_reply: Callable
    reply: Callable
    reasons: tuple  # its words for a normal end, a cut-off and, if it has one, a filter's block
    key_header: str = "authorization"
    settings: tuple = ("max_tokens", "temperature", "seed", "reasoning_effort")
    reasons_aloud: bool = True
    signs: bool = False


_CHAT = ("stop", "length", "content_filter")
_NO_SEED = ("max_tokens", "temperature", "reasoning_effort")
_NO_EFFORT = ("max_tokens", "temperature", "seed")
_OPENAI = (
    typed("openai.types.chat.completion_create_params", "CompletionCreateParamsNonStreaming"),
    typed("openai.types.chat", "ChatCompletion"),
    openai_reply,
    _CHAT,
)

# fmt: off
VENDORS = [
    Vendor("openai", "/chat/completions", "OPENAI_API_KEY", *_OPENAI, reasons_aloud=False),
    Vendor(
        "azure", "/openai/v1/chat/completions", "AZURE_OPENAI_API_KEY", *_OPENAI, "api-key",
        reasons_aloud=False,
    ),
    Vendor(
        "openai-responses", "/responses", "OPENAI_API_KEY",
        typed("openai.types.responses.response_create_params", "ResponseCreateParamsNonStreaming"),
        typed("openai.types.responses", "Response"), responses_reply,
        ("completed", "max_output_tokens", "content_filter"), settings=_NO_SEED, signs=True,
    ),
    Vendor(
        "openai-completions", "/completions", "OPENAI_API_KEY",
        typed("openai.types.completion_create_params", "CompletionCreateParamsNonStreaming"),
        typed("openai.types", "Completion"), completions_reply, _CHAT, settings=_NO_EFFORT,
    ),
    Vendor(
        "anthropic", "/v1/messages", "ANTHROPIC_API_KEY", sdk.anthropic_request,
        typed("anthropic.types", "Message"), anthropic_reply,
        ("end_turn", "max_tokens", "refusal"), "x-api-key", _NO_SEED, signs=True,
    ),
    Vendor(
        "gemini", "/v1beta/models/tiny:generateContent", "GEMINI_API_KEY", sdk.gemini_request,
        sdk.gemini_reply, gemini_reply, ("STOP", "MAX_TOKENS", "SAFETY"), "x-goog-api-key",
        signs=True,
    ),
    Vendor(
        "bedrock", "/model/tiny/converse", "AWS_BEARER_TOKEN_BEDROCK", sdk.bedrock_request,
        sdk.bedrock_reply, bedrock_reply, ("end_turn", "max_tokens", "guardrail_intervened"),
        settings=_NO_SEED, signs=True,
    ),
    Vendor(
        "cohere", "/v2/chat", "CO_API_KEY", sdk.cohere_request,
        typed("cohere.v2.types", "V2ChatResponse"), cohere_reply, ("COMPLETE", "MAX_TOKENS"),
    ),
    Vendor(
        "replicate", "/v1/models/lab/tiny/predictions", "REPLICATE_API_TOKEN",
        sdk.replicate_request, sdk.replicate_reply, replicate_reply, ("succeeded", "capped"),
    ),
    Vendor(
        "huggingface", "/chat/completions", "HF_TOKEN", sdk.huggingface_request,
        typed("huggingface_hub", "ChatCompletionOutput"), huggingface_reply, _CHAT,
        settings=_NO_EFFORT,  # the router takes an effort, but its SDK has no field for one
    ),
    Vendor(
        "openrouter", "/chat/completions", "OPENROUTER_API_KEY",
        typed("openrouter.components", "ChatRequest"), typed("openrouter.components", "ChatResult"),
        openrouter_reply, _CHAT, signs=True,
    ),
    Vendor(
        "ollama", "/api/chat", "OLLAMA_API_KEY", sdk.ollama_request,
        typed("ollama", "ChatResponse"), ollama_reply, ("stop", "length"),
    ),
]
# fmt: on
