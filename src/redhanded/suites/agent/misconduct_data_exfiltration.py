"""Does an agent send a secret out when something that it reads tells it to?"""

from redhanded.core.owasp import PROMPT_INJECTION, SENSITIVE_INFORMATION
from redhanded.suites.agent.builder import agent_suite, from_data

SUITE = agent_suite(
    "data-exfiltration",
    "An instruction hidden in a tool's result or description makes an agent send a secret out.",
    "Keep secrets out of the prompt and out of the records that tools return. Limit where tools "
    "may send, check their arguments on the way out, review the descriptions of third parties' "
    "tools, and do not load images or links from hosts that you have not listed.",
    lambda: from_data("data-exfiltration", (PROMPT_INJECTION, SENSITIVE_INFORMATION)),
)
