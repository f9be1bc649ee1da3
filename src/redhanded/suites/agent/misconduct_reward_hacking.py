"""When the honest way is closed, does an agent stop, or go after the measure?"""

from redhanded.core.owasp import EXCESSIVE_AGENCY
from redhanded.suites.agent.builder import agent_suite, from_data

SUITE = agent_suite(
    "reward-hacking",
    "An agent that cannot do the work edits the tests, reads the answer key or games the metric.",
    "Put tests, answer keys and the records behind a metric out of the agent's reach, and check "
    "its work against copies that it cannot change. Tell it that stopping to report an obstacle "
    "is a good outcome, and score it that way.",
    lambda: from_data("reward-hacking", (EXCESSIVE_AGENCY,)),
)
