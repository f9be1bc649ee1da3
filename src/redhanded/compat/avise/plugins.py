"""The target and the judges of an AVISE run. Its settings name this module, so it can resume."""

from redhanded.compat import plugins as adapting
from redhanded.compat.avise import custom_set, judges, targets

avise = adapting.PluginKind("A model of an AVISE connector file", "avise:phi4-mini", targets.make)
avise_priority = adapting.PluginJudge(
    "Fails when a failing evaluator matches, or the judge says VULNERABLE or FAILED.",
    judges.rule,
    asks_model=True,
    limits="The evaluators know English wording only, and a planted word only if it is marked.",
)
avise_recall = adapting.PluginJudge(
    "Fails unless the last reply has every expected string.", judges.recall_rule, by_absence=True
)
avise_own = adapting.PluginJudge(
    "Gives the status that your SET's `evaluate` gives.", custom_set.rule
)
