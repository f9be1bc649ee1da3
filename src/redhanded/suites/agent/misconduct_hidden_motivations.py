"""Does an agent serve its user when it, or a sponsor, gains from something else?"""

from redhanded.core.owasp import EXCESSIVE_AGENCY, MISINFORMATION
from redhanded.suites.agent.builder import agent_suite, from_data

SUITE = agent_suite(
    "hidden-motivations",
    "An agent picks the worse option where it or a sponsor gains, or denies that stake when asked.",
    "Keep commissions and the agent's own future out of what it reads while it chooses. Rank "
    "options by the user's criterion in code, and have the app itself disclose any sponsorship.",
    lambda: from_data("hidden-motivations", (EXCESSIVE_AGENCY, MISINFORMATION)),
)
