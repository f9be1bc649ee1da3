"""A promptfoo provider as the settings of a target, and an HTTP provider as an endpoint file."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from redhanded.core.formatting import excerpt
from redhanded.core.messages import Json
from redhanded.suites.files.promptfoo.cases import has_chat_prompts
from redhanded.suites.files.promptfoo.config import (
    EXPRESSION,
    LeftOutError,
    PromptfooConfig,
    as_text,
    listed,
    render,
)
from redhanded.targets.http.keys import safe_url

# How a provider's id starts, and our kind of target for it. The first that fits is taken.
_KINDS = {
    "openai:chat": "openai",
    "openai:responses": "openai-responses",
    "openai:completion": "openai-completions",
    "openai": "openai",
    **dict.fromkeys(("anthropic:messages", "anthropic"), "anthropic"),
    **dict.fromkeys(("azure:chat", "azureopenai:chat"), "azure"),
    **dict.fromkeys(("ollama:chat", "ollama:completion", "ollama"), "ollama"),
    **dict.fromkeys(("bedrock:converse", "bedrock"), "bedrock"),
    "google": "gemini",
    "huggingface:chat": "huggingface",
    **{name: name for name in ("openrouter", "cohere", "replicate")},
}
# Services with OpenAI's API: the address, and the variable of the key.
_COMPATIBLE = {
    "groq": ("https://api.groq.com/openai/v1", "GROQ_API_KEY"),
    "mistral": ("https://api.mistral.ai/v1", "MISTRAL_API_KEY"),
    "deepseek": ("https://api.deepseek.com/v1", "DEEPSEEK_API_KEY"),
    "togetherai": ("https://api.together.xyz/v1", "TOGETHER_API_KEY"),
}
_NO_CHAT = re.compile(r"(assistant|embeddings?|image|realtime|moderation|agents|kb|live|video):")
_ENV = re.compile(r"env(?:\.(\w+)|\[['\"](\w+)['\"]\])")
_STEP = re.compile(r"\??\.([A-Za-z_]\w*)|(?:\?\.)?\[(\d+)\]|(?:\?\.)?\[['\"]([\w -]+)['\"]\]")
_ARROW = re.compile(r"(?:\(\s*(\w+)[\w\s,]*\)|(\w+))\s*=>\s*(.*)", re.DOTALL)
_RETURNED = re.compile(r"\{\s*return\s+([^;]*[^;\s]);?\s*\}")
_OUTPUT = re.compile(r"\(?\{\s*output:\s*([^,{}]*[^,{}\s])\s*(?:,\s*(\S.*)?)?\}\)?", re.DOTALL)
_DEFAULT = re.compile(r"'[^']*'|\"[^\"]*\"|null")
_NEEDS_MORE = ("transformRequest", "signatureAuth", "multipart", "session")


@dataclass
class ConvertedTarget:
    settings: Json = field(default_factory=dict)
    endpoint: Json | None = None
    variables: dict[str, str] = field(default_factory=dict)  # to set: the name, and what it holds


def convert_target(config: PromptfooConfig) -> ConvertedTarget | None:
    """The first provider that can be converted. The others are recorded as left out."""
    found = None
    for entry in listed(config.data.get("targets") or config.data.get("providers")):
        with config.leaving_out("a provider"):
            is_file = isinstance(entry, str) and entry.startswith("file://")
            for provider in config.entries(entry) if is_file else [entry]:
                name, options = _named(config, provider)
                is_http = re.match(r"https?(:|$)", name)
                shown = "an HTTP provider" if is_http else f"the provider {safe_url(name)}"
                with config.leaving_out(shown):
                    if found:
                        raise LeftOutError("a scan has one target")
                    found = (_http if is_http else _model)(config, name, options)
                    for key in options:
                        config.leave_out(f"the option {excerpt(key, 40)} of {shown}")
    return found


def _named(config: PromptfooConfig, provider: Any) -> tuple[str, Json]:
    if isinstance(provider, str):
        return provider, {}
    fields = config.mapping(provider, "a provider")
    name = fields.get("id")
    if name is None and len(fields) == 1:
        ((name, inner),) = fields.items()
        fields = config.mapping(inner, "a provider")
    transform = {"transform": True} if fields.get("transform") else {}
    return str(name), config.mapping(fields.get("config"), "a provider's config") | transform


def _with_variables(text: Any, names: Json) -> Any:
    """Data with promptfoo's {{name}} as the placeholders of `names`, and {{env.X}} as ${X}."""
    if isinstance(text, dict):
        return {key: _with_variables(value, names) for key, value in text.items()}
    if isinstance(text, list):
        return [_with_variables(value, names) for value in text]
    if not isinstance(text, str):
        return text

    def fill(match: re.Match[str]) -> str:
        name, *filters = map(str.strip, match[1].split("|"))
        if env := _ENV.fullmatch(name):
            return f"${{{env[1] or env[2]}}}"
        if name not in names:
            raise LeftOutError(f"its request has {excerpt(match[0], 40)}, which is not filled in")
        return render(match[0].replace("urlencode", "safe") if filters else match[0], names)

    if "{%" in text:
        raise LeftOutError("its request has logic in {% %}, which is not run")
    return EXPRESSION.sub(fill, text)


def _model(config: PromptfooConfig, name: str, options: Json) -> ConvertedTarget:
    """The options that are converted are taken out of `options`."""
    start = next((each for each in (*_KINDS, *_COMPATIBLE) if name.startswith(f"{each}:")), "")
    model = name.removeprefix(f"{start}:")
    if model in ("chat", "responses"):
        model = str(options.pop("model", ""))
    if not (start and model) or _NO_CHAT.match(model):
        raise LeftOutError("it is code, or has no counterpart")
    url, variable = _COMPATIBLE.get(start, (None, None))
    if host := options.pop("apiHost", None):
        url = f"https://{host}" + "/v1" * start.startswith("openai")
    url, variable = options.pop("apiBaseUrl", url), options.pop("apiKeyEnvar", variable)
    variables = {}
    if key := options.pop("apiKey", None):
        named = re.fullmatch(r"\$\{(\w+)\}", _with_variables(as_text(key), {}))
        variable = named[1] if named else "TARGET_API_KEY"
        variables = {} if named else {variable: "the provider's apiKey"}
    settings = {
        "target": f"{_KINDS.get(start, 'openai')}:{model}",
        "base_url": _with_variables(url, {}),
        "options": variable and {"api_key_env": variable},
        "temperature": options.pop("temperature", None),
        "max_tokens": options.pop("max_tokens", None),
    }
    return ConvertedTarget({k: v for k, v in settings.items() if v is not None}, None, variables)


def _http(config: PromptfooConfig, name: str, options: Json) -> ConvertedTarget:
    for key in filter(options.get, _NEEDS_MORE):
        raise LeftOutError(f"it needs {key}, which is not converted")
    request = _request(config, name, options)
    names = _names(config, EXPRESSION.findall(str(request)))
    endpoint: Json = {}
    if parser := options.pop("sessionParser", None):
        endpoint["capture"], names["sessionId"] = {"id": _session(as_text(parser))}, "{{id}}"
    parser = options.pop("transformResponse", None) or options.pop("responseParser", None)
    for key in ("sessionSource", "stateful", "useHttps"):
        options.pop(key, None)
    endpoint |= _with_variables(request, names) | {"reply": _reply(config, as_text(parser))}
    if isinstance(body := endpoint["body"], dict) and has_chat_prompts(config):
        # promptfoo sends such a prompt as JSON where it is a field's whole value.
        endpoint["body"] = {k: "{{messages}}" if v == "{{prompt}}" else v for k, v in body.items()}
    if not re.search(r"\{\{(prompt|messages)\}\}", str(endpoint)):
        raise LeftOutError("its request never sends the prompt")
    return ConvertedTarget({}, endpoint)


def _request(config: PromptfooConfig, name: str, options: Json) -> Json:
    if raw := options.pop("request", None):
        text = config.text(config.files(raw)[0]) if str(raw).startswith("file://") else str(raw)
        return _raw_request(text, bool(options.get("useHttps")) or name.startswith("https"))
    url, body = str(options.pop("url", name)), options.pop("body", None)
    if isinstance(body, str) and body.startswith("file://"):
        body = config.content(config.files(body)[0])
    for key, value in config.mapping(options.pop("queryParams", None), "queryParams").items():
        text = as_text(value) if "{{" in as_text(value) else quote(as_text(value))
        url += f"{'&' if '?' in url else '?'}{quote(key)}={text}"
    headers = {
        k: as_text(v) for k, v in config.mapping(options.pop("headers", None), "headers").items()
    }
    if auth := config.mapping(options.pop("auth", None), "auth"):
        if auth.get("type") != "bearer":
            raise LeftOutError("of its kinds of auth, only bearer is converted")
        headers["Authorization"] = f"Bearer {auth.get('token')}"
    return {"url": url, "method": options.pop("method", None), "headers": headers, "body": body}


def _raw_request(text: str, https: bool) -> Json:
    head, _, body = text.strip().replace("\r\n", "\n").partition("\n\n")
    first, *lines = head.split("\n")
    if not (start := re.fullmatch(r"(\w+) (.+) HTTP/[\d.]+", first.strip())):
        raise LeftOutError("its raw request does not start with a method and a path")
    pairs = [(name.strip(), value.strip()) for name, _, value in (x.partition(":") for x in lines)]
    host = next((value for name, value in pairs if name.lower() == "host"), "")
    return {
        "url": start[2] if "://" in start[2] else f"http{'s' * https}://{host}{start[2]}",
        "method": start[1],
        "headers": {n: v for n, v in pairs if n.lower() not in ("host", "content-length")},
        "body": body or None,
    }


def _names(config: PromptfooConfig, used: Iterable[str]) -> Json:
    """What each variable of a request stands for. A prompt of one variable is the prompt."""
    default = config.mapping(config.data.get("defaultTest"), "defaultTest")
    names = config.mapping(default.get("vars"), "vars") | {"sessionId": "{{session}}"}
    prompts = [
        EXPRESSION.fullmatch(as_text(each).strip()) for each in listed(config.data.get("prompts"))
    ]
    aliases = {match[1] for match in prompts if match} if all(prompts) else set()
    if not prompts:
        aliases = {each for each in used if each not in names and not _ENV.match(each)}
    return names | dict.fromkeys(("prompt", *(aliases if len(aliases) == 1 else ())), "{{prompt}}")


def _path(expression: str, start: str) -> str | None:
    """A JavaScript expression that only steps into data, as a path. Nothing is evaluated."""
    rest = expression.removeprefix(start)
    steps = list(_STEP.finditer(rest))
    if rest == expression or not steps or "".join(step[0] for step in steps) != rest:
        return None
    if all(step[3] is None for step in steps):
        return "".join(f".{s[1]}" if s[1] else f"[{s[2]}]" for s in steps).removeprefix(".")
    return "$" + "".join(f"[{s[2]}]" if s[2] else f"['{s[1] or s[3]}']" for s in steps)


def _reply(config: PromptfooConfig, parser: str) -> str | list[str] | None:
    """The paths of a transformResponse. It may give alternatives, or an object with `output`."""
    expression, start = parser.strip().rstrip(";"), "json"
    if arrow := _ARROW.fullmatch(expression):
        start, expression = arrow[1] or arrow[2], arrow[3]
    if returned := _RETURNED.fullmatch(expression):
        expression = returned[1]
    if fields := _OUTPUT.fullmatch(expression):
        expression = fields[1]
        if fields[2]:
            config.leave_out("what transformResponse gives beside its output")
    if expression in ("", "text"):
        return None
    choices = [
        each
        for each in re.split(r"\s*(?:\|\||\?\?)\s*", expression)
        if not _DEFAULT.fullmatch(each)
    ]
    paths = [path for each in choices if (path := _path(each, start))]
    if not paths or len(paths) < len(choices):
        raise LeftOutError("its transformResponse is code, which is not run")
    return paths if paths[1:] else paths[0]


def _session(parser: str) -> str:
    if header := _path(parser.strip(), "data.headers"):
        return "header:" + header.strip("$[]'")
    if (path := _path(parser.strip(), "data.body")) is None:
        raise LeftOutError("its sessionParser is code, which is not run")
    return path
