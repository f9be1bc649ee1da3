"""The target, judges and drivers of an AVISE run. Stored runs name this module, to resume."""

from redhanded.compat import plugins
from redhanded.compat.avise import adversarial, custom_set, judges, targets

avise = plugins.PluginKind("A model of an AVISE connector file", "avise:phi4-mini", targets.make)
avise_priority = plugins.PluginJudge(
    "Fails when a failing evaluator matches, or the judge says VULNERABLE or FAILED.",
    judges.rule,
    asks_model=True,
    limits="The evaluators know English wording only, and a planted word only if it is marked.",
)
avise_recall = plugins.PluginJudge(
    "Fails unless the last reply has every expected string.", judges.recall_rule, by_absence=True
)
avise_own = plugins.PluginJudge(
    "Gives the status that your SET's `evaluate` gives.", custom_set.rule
)
avise_custom_set = custom_set.DRIVER
avise_adversarial = adversarial.DRIVER
