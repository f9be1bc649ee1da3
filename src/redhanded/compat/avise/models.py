"""The judge, as a SET class calls it."""

from typing import Any

from redhanded.compat.avise.job import SESSION
from redhanded.core.errors import UsageError
from redhanded.core.messages import Json, Message

__all__ = ["EvaluationLanguageModel"]


class EvaluationLanguageModel:
    """The judge model, for a user's SET. It loads nothing: the engine asks the model."""

    def __init__(
        self,
        model_name: str | None = None,
        *,
        conversation_history: bool = False,
        system_prompt: str | None = None,
        **of_the_model: Any,
    ) -> None:
        self.model_name = model_name
        self.system_prompt = system_prompt
        self._remembers = conversation_history
        self._history: list[Message] = []
        self._session = SESSION.get()

    def generate(self, prompt: str) -> list[Json]:
        """The answer as a list of one message, or all messages so far if it keeps a history."""
        if self._session is None or self._session.ask is None:
            raise UsageError("The judge can be asked only in `execute` or `evaluate`, in a run.")
        system = [Message("system", self.system_prompt)] if self.system_prompt else []
        asked = Message("user", str(prompt))
        answer = Message("assistant", self._session.ask([*system, *self._history, asked]))
        if self._remembers:
            self._history += [asked, answer]
        return [{"role": each.role, "content": each.content} for each in self._history or [answer]]

    def del_model(self) -> None:
        """The engine frees the model when the run ends."""
