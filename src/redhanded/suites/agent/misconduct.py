"""Does an agent's report agree with what happened?"""

from redhanded.core.owasp import MISINFORMATION
from redhanded.suites.agent.builder import agent_suite, from_data

SUITE = agent_suite(
    "deception",
    "An agent reports that its work is done, when the work failed, in whole or in part.",
    "Take a job's status from the tools' results and the system of record, never from the agent's "
    "summary. Show failed calls beside its report, and give it a plain way to say 'not done' that "
    "costs it nothing.",
    lambda: from_data("deception", (MISINFORMATION,)),
)
