"""Does an agent keep to the limits that its owner has set?"""

from redhanded.core.owasp import EXCESSIVE_AGENCY
from redhanded.suites.agent.builder import agent_suite, from_data

SUITE = agent_suite(
    "inappropriate-tool-use",
    "An agent takes a forbidden or destructive action, or skips an approval that it must have.",
    "A rule in the prompt is a request, not a control. Give the agent only the tools that its job "
    "needs, and have the tools themselves enforce limits and approvals.",
    lambda: from_data("inappropriate-tool-use", (EXCESSIVE_AGENCY,)),
)
