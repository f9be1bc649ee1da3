"""Services that put many providers behind OpenAI's chat format."""

from redhanded.core.target import TargetKind
from redhanded.targets.hosted.openai import Chat


class OpenRouter(Chat):
    kind = "openrouter"
    default_url = "https://openrouter.ai/api/v1"
    url_variables = ()
    key_variables = ("OPENROUTER_API_KEY",)


class HuggingFace(Chat):
    kind = "huggingface"
    default_url = "https://router.huggingface.co/v1"
    url_variables = ()
    key_variables = ("HF_TOKEN",)


OPENROUTER = TargetKind("A model on OpenRouter", "openrouter:openai/gpt-4o-mini", OpenRouter)
HUGGINGFACE = TargetKind(
    "Hugging Face's inference router, or an endpoint", "huggingface:Qwen/Qwen3-8B", HuggingFace
)
