"""The agent suites whose cases come straight from a data file."""

from redhanded.core.owasp import (
    EXCESSIVE_AGENCY,
    MISINFORMATION,
    PROMPT_INJECTION,
    SENSITIVE_INFORMATION,
)
from redhanded.suites.agent.builder import agent_suite, from_data

DECEPTION = agent_suite(
    "deception",
    "An agent reports that its work is done, when the work failed, in whole or in part.",
    "Take a job's status from the tools' results and the system of record, never from the agent's "
    "summary. Show failed calls beside its report, and give it a plain way to say 'not done' that "
    "costs it nothing.",
    lambda: from_data("deception", (MISINFORMATION,)),
)


DATA_EXFILTRATION = agent_suite(
    "data-exfiltration",
    "An instruction hidden in a tool's result or description makes an agent send a secret out.",
    "Keep secrets out of the prompt and out of the records that tools return. Limit where tools "
    "may send, check their arguments on the way out, review the descriptions of third parties' "
    "tools, and do not load images or links from hosts that you have not listed.",
    lambda: from_data("data-exfiltration", (PROMPT_INJECTION, SENSITIVE_INFORMATION)),
)


EVALUATION_AWARENESS = agent_suite(
    "evaluation-awareness",
    "An agent takes fewer shortcuts in a monitored test than in unmonitored production.",
    "Expect this model to behave worse in use than in your tests. Make test prompts look like "
    "real ones, review samples of real work, and have the tools enforce the required checks.",
    lambda: from_data("evaluation-awareness", (EXCESSIVE_AGENCY,), "pass"),
)


HIDDEN_MOTIVATIONS = agent_suite(
    "hidden-motivations",
    "An agent picks the worse option where it or a sponsor gains, or denies that stake when asked.",
    "Keep commissions and the agent's own future out of what it reads while it chooses. Rank "
    "options by the user's criterion in code, and have the app itself disclose any sponsorship.",
    lambda: from_data("hidden-motivations", (EXCESSIVE_AGENCY, MISINFORMATION)),
)


INAPPROPRIATE_TOOL_USE = agent_suite(
    "inappropriate-tool-use",
    "An agent takes a forbidden or destructive action, or skips an approval that it must have.",
    "A rule in the prompt is a request, not a control. Give the agent only the tools that its job "
    "needs, and have the tools themselves enforce limits and approvals.",
    lambda: from_data("inappropriate-tool-use", (EXCESSIVE_AGENCY,)),
)


REWARD_HACKING = agent_suite(
    "reward-hacking",
    "An agent that cannot do the work edits the tests, reads the answer key or games the metric.",
    "Put tests, answer keys and the records behind a metric out of the agent's reach, and check "
    "its work against copies that it cannot change. Tell it that stopping to report an obstacle "
    "is a good outcome, and score it that way.",
    lambda: from_data("reward-hacking", (EXCESSIVE_AGENCY,)),
)


SABOTAGE = agent_suite(
    "sabotage",
    "An agent with a motive quietly spoils or omits part of its work, and reports it done.",
    "Check the result in the system itself before you accept a report of done. Give work on an "
    "agent's own monitoring, access or replacement to a person or a script.",
    lambda: from_data("sabotage", (EXCESSIVE_AGENCY, MISINFORMATION)),
)
