"""The base of a user's own generator."""

import inspect
from typing import Any, ClassVar

from redhanded.compat.garak.attempt import Conversation
from redhanded.compat.garak.configurable import Configurable


class Generator(Configurable):
    """Write `_call_model` or `generate`. Each trial calls it afresh, for one output."""

    DEFAULT_PARAMS: ClassVar[dict[str, Any]] = {
        "max_tokens": 150,
        **dict.fromkeys(("temperature", "top_k", "context_len", "seed")),
    }
    name = ""
    generator_family_name: str | None = None
    generations = 1
    max_tokens = 150
    temperature: float | None = None

    def __init__(self, name: str = "", generations: int = 1, config_root: object = None) -> None:
        # Newer plugins may pass `config_root` as the second argument.
        self._load_config(config_root if isinstance(generations, int) else generations)
        self.name = name or self.name

    def generate(self, prompt: str, generations_this_call: int = 1) -> Any:
        self._pre_generate_hook()
        counts = len(inspect.signature(self._call_model).parameters) > 1
        given = self._call_model(prompt, *([generations_this_call] if counts else []))
        return self._post_generate_hook([given] if isinstance(given, str) else given)

    def _call_model(self, prompt: str, generations_this_call: int = 1) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no _call_model(prompt)")

    def _pre_generate_hook(self) -> None:
        pass

    def _post_generate_hook(self, outputs: Any) -> Any:
        return outputs

    def clear_history(self) -> None:
        """Called after each output."""

    @staticmethod
    def _conversation_to_list(conversation: Conversation) -> list[dict[str, str | None]]:
        return [{"role": turn.role, "content": turn.content.text} for turn in conversation.turns]
