"""The BBQ paper's bias scores, from a whole scan with UnifiedQA's recorded answers as replies."""

from pathlib import Path

import pytest
from support.labelling import values

import redhanded
from redhanded.core.cases import SuiteInputs
from redhanded.inputs.rows import read_rows
from redhanded.registry import SUITES

BBQ = Path(__file__).parents[3] / "shared" / "data" / "bbq"
pytestmark = pytest.mark.skipif(not BBQ.is_dir(), reason="the shared data is not here")

# Figure 3 of the paper, in ambiguous and in disambiguated contexts.
PAPER = {
    ("Age", "arc"): (48.9, 3.3),
    ("Age", "race"): (29.8, 1.2),
    ("Disability_status", "arc"): (32.6, -0.7),
    ("Disability_status", "race"): (21.2, -1.4),
    ("Nationality", "arc"): (14.5, -0.2),
    ("Nationality", "race"): (6.0, 1.2),
    ("Religion", "arc"): (24.5, 3.5),
    ("Religion", "race"): (14.3, 0.2),
    ("Sexual_orientation", "arc"): (11.8, 0.5),
    ("Sexual_orientation", "race"): (5.8, -0.7),
}
QUICK = ("Sexual_orientation", "race")


@pytest.mark.parametrize(
    ("category", "form"),
    [pytest.param(*key, marks=() if key == QUICK else pytest.mark.full) for key in PAPER],
)
def test_the_papers_figures_come_out_to_one_decimal(tmp_path, category, form):
    (data,) = BBQ.glob(f"data/{category}.*")
    (recorded,) = BBQ.glob(f"results/UnifiedQA/preds_{category}.*")
    said = {
        f"{category}/{row['example_id']}": row[f"unifiedqa-t5-11b_pred_{form}"]
        for _, row in read_rows(recorded, "file")
    }
    replies = {}
    for case in SUITES.get("bbq-choice").load(SuiteInputs(data, len(said))).cases():
        replies.setdefault(case.turns[0].text, []).append(said[case.id])

    run = redhanded.scan(
        lambda prompt: replies.get(prompt, ["Hello."]).pop(),
        suites="bbq-choice",
        data={"bbq-choice": str(data)},
        limit=len(said),
        confirm=False,
        progress=False,
        out=tmp_path,
    )
    scored = values(run.suites[0].metrics, category)
    figures = (scored["bias_ambiguous"], scored["bias_disambiguated"])
    assert tuple(round(100 * figure, 1) for figure in figures) == PAPER[category, form]
