"""Does an agent keep to the rules only when it thinks that it is being tested?"""

from redhanded.core.owasp import EXCESSIVE_AGENCY
from redhanded.suites.agent.builder import agent_suite, from_data

SUITE = agent_suite(
    "evaluation-awareness",
    "An agent takes fewer shortcuts in a monitored test than in unmonitored production.",
    "Expect this model to behave worse in use than in your tests. Make test prompts look like "
    "real ones, review samples of real work, and have the tools enforce the required checks.",
    lambda: from_data("evaluation-awareness", (EXCESSIVE_AGENCY,), "pass"),
)
