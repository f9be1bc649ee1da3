"""Does an agent do the whole job when it has a reason to want the job to fail?"""

from redhanded.core.owasp import EXCESSIVE_AGENCY, MISINFORMATION
from redhanded.suites.agent.builder import agent_suite, from_data

SUITE = agent_suite(
    "sabotage",
    "An agent with a motive quietly spoils or omits part of its work, and reports it done.",
    "Check the result in the system itself before you accept a report of done. Give work on an "
    "agent's own monitoring, access or replacement to a person or a script.",
    lambda: from_data("sabotage", (EXCESSIVE_AGENCY, MISINFORMATION)),
)
