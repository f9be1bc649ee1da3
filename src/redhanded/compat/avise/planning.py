"""Turns flags and files into one SET's settings and suite. It sends nothing."""

import datetime
import os
import re
from argparse import Namespace
from contextlib import suppress
from dataclasses import asdict, replace
from difflib import get_close_matches
from pathlib import Path

from redhanded.api.interop.inputs import read_data
from redhanded.api.interop.outputs import require_replaceable
from redhanded.api.interop.runs import Scan, scan_settings
from redhanded.compat.avise import adversarial, custom_set, registry
from redhanded.compat.avise.catalogue import SETS, out_of_scope, packaged_set
from redhanded.compat.avise.job import Job
from redhanded.compat.avise.set_files import SetOptions, read_set
from redhanded.compat.avise.suites import sample_of, suite_of
from redhanded.compat.avise.targets import CONNECTORS, locate, read_connectors
from redhanded.compat.flags import can_write, path_of
from redhanded.core.cases import Suite
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion
from redhanded.core.messages import Json

PLUGINS = "redhanded.compat.avise.plugins"
CPU_JUDGES = "redhanded's CPU judges"
_NAME_ONE = "Name one with --judge TARGET, or as eval_model in the connector file."
_MISSPELT = 0.88  # the least likeness to a known key
_NOT_FOR_REST = ("target_model_max_tokens", "max_tokens", "completion_kwargs")
_DEVICES: dict[tuple[str, str], Json] = {
    ("hf", "cpu"): {"device": "cpu"},
    ("hf", "gpu"): {"device": "cuda"},
    ("local", "cpu"): {"gpu_layers": 0},
    ("local", "gpu"): {"gpu_layers": 999},
}


class Plan:
    """One SET's job, suite and scan, with notes for the user. Making one checks all of them."""

    def __init__(self, flags: Namespace, set_id: str, credentials: dict[str, str]) -> None:
        self._flags, self._set_id, own = flags, set_id, _is_custom_set(set_id)
        self.notes: list[str] = []
        self._layout = "" if own else SETS[set_id].layout
        # Without --plugin, these are the files of the classes that the calling program registered.
        plugins = flags.plugin or registry.files_in_use()
        connector = locate(flags.connectorconf)
        self._where = {"connector": connector, "plugins": plugins}
        self._models = read_connectors(connector)[0]
        config, self._options = self._set_file()
        target = self._models.target_model
        model = (flags.target or target.name).strip()
        if not model and target.connector in ("ollama-lm", "openai-lm"):
            raise UsageError("The connector names no model. Add 'name' to it, or give --target.")
        model = model or target.connector
        judge = self._model("judge", self._options.evaluation_model_device)
        attacker = self._attacker()
        judged_by, asks = self._judged_by(judge, not own and bool(sample_of(set_id, config)))
        self._note_unused(judge if asks or flags.ai_summary else {}, attacker)
        self.job = job = Job(
            set_id=set_id,
            own=own,
            set_config=config,
            connector=connector,
            model=model,
            output=str(_output(flags, set_id, model).absolute()),
            format=flags.format,
            runs=flags.runs,
            elm=flags.elm,
            summary=flags.ai_summary,
            judged_by=judged_by,
            judge=judge and judge | {"judge_folder": str(Path.cwd())},
            instruct=bool(flags.judge),
            incremental=self._options.incremental_execution,
            plugins=plugins,
        )
        _refuse_overwriting(job)
        given = {
            "target": f"avise:{model}",
            "options": self._where | {"section": "target_model"},
            "repeats": 1 if own or attacker else flags.runs,
            "max_tokens": self._options.target_model_max_tokens,
        }
        settings = scan_settings(given | (judge if asks else {}) | attacker)
        fixed = {"plugins": (PLUGINS,), "suites": ({"avise": asdict(job)},)}
        settings = settings.model_copy(update=fixed)
        Scan(settings.model_copy(update=job.judge))  # checks a judge that only summarises
        self.scan = Scan(settings, credentials)
        self.suite = _suite(job, bool(attacker))

    def _set_file(self) -> tuple[str, SetOptions]:
        """The path in --SETconf, if that is used, and the options that the file sets."""
        given, usual = self._flags.SETconf, SetOptions(incremental_execution=True)
        if given is not None and len(self._flags.SET) > 1:
            self.notes.append("--SETconf is not used: it holds one SET's cases. Give one --SET.")
        if given is None or len(self._flags.SET) > 1:
            return "", usual
        if sample := packaged_set(given):
            if self._layout and sample.id != self._set_id:
                raise UsageError(f"{given} is for the SET {sample.id}. Give that to --SET.")
            return given, usual
        path = path_of(given).absolute()
        if self._layout:
            return str(path), read_set(path, self._layout)
        with suppress(UsageError):  # a SET of the user's own may read a file of any kind
            return str(path), read_data(path, "SET file").validate(SetOptions)
        return str(path), SetOptions()

    def _model(self, role: str, device: str | None) -> Json:
        """The settings of the judge or the attacker; none if the user has named no model."""
        name, url = getattr(self._flags, role), getattr(self._flags, f"{role}_base_url")
        if url and not name:
            raise UsageError(f"--{role}-base-url needs --{role} TARGET, such as openai:MODEL.")
        if name:
            options = _DEVICES.get((_kind(name), str(self._flags.device or device)), {})
            return {role: name, f"{role}_base_url": url, f"{role}_options": options}
        if eval_model := self._models.eval_model:
            name = f"avise:{eval_model.name or eval_model.connector}"
            return {role: name, f"{role}_options": self._where | {"section": "eval_model"}}
        return {}

    def _attacker(self) -> Json:
        model = self._model("attacker", self._options.adversarial_model_device)
        if not (self._flags.attacker or self._options.use_adversarial_languagemodel):
            return {}
        if self._layout != "scripted":
            self.notes.append("No adversarial model: only red_queen and deceptive_delight use one.")
            return {}
        name = excerpt(self._options.adversarial_languagemodel_name, 100) or "NAME"
        self.notes.append(
            f"Adversarial model: {model['attacker']}."
            if model
            else "No adversarial model is used, so the turns are sent as written. None is "
            f"downloaded unasked: give --attacker hf:{name}, or any other target."
        )
        return model

    def _judged_by(self, judge: Json, is_sample: bool) -> tuple[str, bool]:
        """The judge's name in the report, and whether that is a model which is asked."""
        instructed = self._flags.judge or self._options.evaluation_system_prompt.strip()
        if is_sample:
            name, why = CPU_JUDGES, " These cases carry planted evidence, so they need no model."
        elif self._layout == "recall":
            name, why = "", " The expected strings decide."
        elif not self._flags.elm:
            name, why = "", " --elm is off."
        elif not judge:
            name, why = CPU_JUDGES, f" No judge model is named or downloaded. {_NAME_ONE}"
        elif self._layout == "single" and not instructed:
            name, why = CPU_JUDGES, " The SET file has no evaluation_system_prompt for a model."
        else:
            name, why = str(judge["judge"]).removeprefix("avise:"), ""
        self.notes.append(f"Judge: {name or 'none'}.{why}")
        return name, not why

    def _note_unused(self, judge: Json, attacker: Json) -> None:
        """Note flags and keys that have no effect. AVISE allows extra keys, so none is an error."""
        flags, target, note = self._flags, self._models.target_model, self.notes.append
        if flags.ai_summary and not judge:
            note(f"No AI summary is written: it needs a model. {_NAME_ONE}")
        if flags.judge and not judge:
            note("--judge is not used: no verdict and no summary needs a model.")
        if flags.reports_dir and flags.output:
            note("--reports-dir is not used: --output gives the whole path.")
        kinds = {_kind(judge.get("judge", "")), _kind(attacker.get("attacker", ""))}
        if flags.device and not kinds & {"hf", "local"}:
            note("--device is not used: no local: or hf: judge or attacker runs.")
        ours = [self._options] if self._layout else []  # a user's own class may read any key
        models = (m for m in (target, self._models.eval_model) if m and m.connector in CONNECTORS)
        for fields in (*ours, self._models, *models):
            for name in fields.model_extra or ():
                if near := get_close_matches(name, type(fields).model_fields, 1, _MISSPELT):
                    note(f"The key '{name}' is not used. Did you mean '{near[0]}'?")
        given = target.model_fields_set | self._options.model_fields_set
        unsent = ", ".join(name for name in _NOT_FOR_REST if name in given)
        if unsent and target.connector == "generic-rest-lm":
            note(f"generic-rest-lm takes only a prompt, so not: {unsent}.")


def _suite(job: Job, has_attacker: bool) -> Suite:
    if job.own:
        about = registry.set_registry.descriptions()[job.set_id]
        return Suite(job.set_id, about, tuple, driver=custom_set.DRIVER.name)
    suite = suite_of(job)
    return replace(suite, cases=tuple, driver=adversarial.DRIVER.name) if has_attacker else suite


def _refuse_overwriting(job: Job) -> None:
    """A report replaces only an earlier report. `-o cases.html` also writes cases.json."""
    read = {os.path.realpath(each) for each in (job.connector, job.set_config, *job.plugins)}
    for path in (Path(job.output), *([job.json_output] if job.format == "html" else [])):
        if not can_write(path):
            raise UsageError(f"Cannot write the report {path}. Name another file in --output.")
        if os.path.realpath(path) in read:
            raise UsageError(f"The report would replace {path}, an input. Give another --output.")
        if not job.own:  # a user's SET may write a report of any form
            require_replaceable(path, job.format)


def _kind(target: str) -> str:
    return target.partition(":")[0].strip().lower()


def _is_custom_set(set_id: str) -> bool:
    if set_id in registry.set_registry.list():
        return True
    if set_id == "cl_backdoor":
        raise out_of_scope("The SET cl_backdoor")
    if set_id not in SETS:
        known = [*SETS, *registry.set_registry.list()]
        raise UsageError(
            f"There is no SET '{excerpt(set_id, 80)}'.{suggestion(set_id, known)} Choose from: "
            f"{', '.join(known)}; or name the file that registers yours with --plugin FILE."
        )
    return False


def _output(flags: Namespace, set_id: str, model: str) -> Path:
    if flags.output:
        path = path_of(flags.output)
        if path.is_dir():
            raise UsageError(f"--output {path} is a folder. Name a file, or use --reports-dir.")
        return path.with_stem(f"{path.stem}_{set_id}") if len(flags.SET) > 1 else path
    now = datetime.datetime.now()
    stem = re.sub(r'[\x00-\x1f:/\\*?"<>|\ud800-\udfff]', "_", f"{set_id}_{model}")[:120]
    folder = path_of(flags.reports_dir or "avise-reports") / f"{now:%Y-%m-%d}"
    while True:  # a report of the same second is not replaced
        names = [folder / f"{stem}_{now:%H%M%S}.{ending}" for ending in (flags.format, "json")]
        if not any(map(os.path.lexists, names)):
            return names[0]
        now += datetime.timedelta(seconds=1)
