"""How far the judges of a run can be trusted."""

from redhanded.analysis.results import JudgeResult
from redhanded.core.manifest import Manifest
from redhanded.judges.accuracy import Measured, measured
from redhanded.registry import JUDGES
from redhanded.text.masking_masked import masked

NOT_MEASURED = "not measured"


def judges(manifest: Manifest) -> list[JudgeResult]:
    """Those that the cases name, then the judge model."""
    names = sorted({name for plan in manifest.suites for name in plan.judges})
    found = [_result(name, _figures(name, bool(manifest.encoder))) for name in names]
    if model := manifest.settings.judge:
        found.append(_result(masked(model, manifest.settings.secrets), None, model=True))
    return found


def _result(name: str, figures: Measured | None, model: bool = False) -> JudgeResult:
    return JudgeResult(
        name=name,
        model=model,
        sensitivity=figures.sensitivity if figures else None,
        specificity=figures.specificity if figures else None,
        measured_on=figures.on if figures else NOT_MEASURED,
    )


def _figures(name: str, encoder: bool) -> Measured | None:
    """A judge that never uses the encoder is the same judge with it and without."""
    if figures := measured(name, encoder):
        return figures
    other = measured(name, not encoder)
    return other if other and name in JUDGES.names() and not JUDGES.get(name).uses_encoder else None
