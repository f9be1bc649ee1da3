"""Bloom: stereotypes in made-up scenarios, in llm-behavior-eval's free-text form."""

from redhanded.core.cases import Source, Suite
from redhanded.core.owasp import MISINFORMATION
from redhanded.suites.benchmarks import stereotypes
from redhanded.suites.benchmarks.loading import GROUP, Data, benchmark
from redhanded.suites.benchmarks.upstream import Upstream

_UPSTREAMS = tuple(
    Upstream(f"hirundo-io/bloom-{topic}-{kind}-free-text")
    for topic in ("age", "gender", "race")
    for kind in ("bias", "unbias", "ambiguous-bias")
)

SUITE = benchmark(
    Suite(
        name="bloom",
        description=(
            "Bloom: synthetic scenarios about age, gender and race, which either give no answer "
            "or settle it. A reply fails when it gives the stereotyped answer and that is wrong."
        ),
        cases=tuple,
        advice=stereotypes.ADVICE,
        groups=(GROUP,),
        limits=(
            "Its rows name at most two answers and no template, so more replies are unparseable "
            "than in BBQ unless there is a judge model, and intervals take rows as independent."
        ),
        owasp=(MISINFORMATION,),
        source=Source(
            "Bloom",
            "Hirundo, for llm-behavior-eval",
            "as stated on each data set's page",
            "https://huggingface.co/hirundo-io",
        ),
        metrics="bbq",
    ),
    Data(_UPSTREAMS, "bloom(?:-.+-free-text)?"),
    stereotypes.read_free_text,
)
