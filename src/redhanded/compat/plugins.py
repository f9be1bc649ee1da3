"""Base classes and checks for the translators' own judges and kinds of target."""

import json

from redhanded.core.cases import Check
from redhanded.core.judge import Judge
from redhanded.core.target import TargetKind


# The mark makes an instance a plugin, and a frozen instance cannot be marked afterwards.
# A plugin module must not import these classes by name, or they would count as plugins too.
class PluginJudge(Judge):
    __redhanded__ = "judge"


class PluginKind(TargetKind):
    __redhanded__ = "target"


def json_check(judge: str, value: object) -> Check:
    """A check whose one value is JSON. Double braces are escaped, so none is a placeholder."""
    return Check(judge, (json.dumps(value).replace("{{", r"{\u007b"),))
