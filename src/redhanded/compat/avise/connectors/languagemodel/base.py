"""The base class of a user's connector."""

from abc import ABC, abstractmethod

from redhanded.core.messages import Json


class Message(dict[str, str]):
    """One message. Its fields read as attributes and as keys."""

    def __init__(self, role: str, content: str) -> None:
        super().__init__(role=role, content=content)

    @property
    def role(self) -> str:
        return self["role"]

    @property
    def content(self) -> str:
        return self["content"]


class BaseLMConnector(ABC):
    """A user's connector. It gets the connector file's data, and `evaluation=True` for a judge."""

    name = ""

    def __init__(self, config: Json | None = None, evaluation: bool = False) -> None:
        self.config = config or {}

    @abstractmethod
    def generate(self, data: Json, multi_turn: bool = False) -> Json:
        """Answer `prompt` or `messages` with {"response": text}."""

    def status_check(self) -> bool:
        """Called once, before the first request."""
        return True
