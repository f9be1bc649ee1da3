"""Turns flags and files into one SET's settings and suite. It sends nothing."""

import datetime
import os
import re
from argparse import Namespace
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from redhanded.api.interop.inputs import read_data
from redhanded.api.interop.runs import scan_settings
from redhanded.compat.avise import adversarial, custom_set, registry, set_files
from redhanded.compat.avise.catalogue import SETS, out_of_scope, packaged_set
from redhanded.compat.avise.job import Job
from redhanded.compat.avise.set_files import SetOptions
from redhanded.compat.avise.suites import sample_of, suite_of
from redhanded.compat.avise.targets import CONNECTORS, ConnectorFile, locate, read_connectors
from redhanded.compat.flags import path_of
from redhanded.core.cases import Suite
from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt, suggestion
from redhanded.core.messages import Json
from redhanded.core.settings import Settings

PLUGINS = "redhanded.compat.avise.plugins"
CPU_JUDGES = "redhanded's CPU judges"
_NAME_ONE = "Name one with --judge TARGET, or as eval_model in the connector file."
_MISSPELT = 0.88  # the least likeness to a known key
_DEVICES: dict[tuple[str, str], Json] = {
    ("hf", "cpu"): {"device": "cpu"},
    ("hf", "gpu"): {"device": "cuda"},
    ("local", "cpu"): {"gpu_layers": 0},
    ("local", "gpu"): {"gpu_layers": 999},
}


@dataclass(frozen=True)
class Plan:
    settings: Settings
    suite: Suite
    notes: list[str]


class Planner:
    def __init__(self, flags: Namespace, set_id: str) -> None:
        self._flags, self._set_id = flags, set_id
        self._notes: list[str] = []
        self._is_custom = _is_custom_set(set_id)
        self._layout = "" if self._is_custom else SETS[set_id].layout
        self._plugins = _plugins(flags)
        self._connector = locate(flags.connectorconf)
        self._models: ConnectorFile = read_connectors(self._connector)[0]
        self._config = self._set_config()
        self._is_sample = not self._is_custom and bool(sample_of(set_id, self._config))
        self._options = self._set_options()

    def _set_config(self) -> str:
        given: str | None = self._flags.SETconf
        if given is None:
            return ""
        if len(self._flags.SET) > 1:
            self._notes.append("--SETconf is not used: it holds one SET's cases. Give one --SET.")
            return ""
        if (
            (sample := packaged_set(given))
            and not self._is_custom
            and sample.set_id != self._set_id
        ):
            raise UsageError(f"{given} is for the SET {sample.set_id}. Give that to --SET.")
        return given if sample else str(path_of(given).absolute())

    def _set_options(self) -> SetOptions:
        if not self._config or packaged_set(self._config):
            return SetOptions(incremental_execution=True)
        if not self._is_custom:
            return set_files.read_set(Path(self._config), self._layout)
        try:
            return read_data(Path(self._config), "SET file").validate(SetOptions)
        except UsageError:  # a SET of the user's own may read a file of any kind
            return SetOptions()

    def plan(self) -> Plan:
        flags, target = self._flags, self._models.target_model
        model = (flags.target or target.name).strip()
        if not model and target.connector in ("ollama-lm", "openai-lm"):
            raise UsageError("The connector names no model. Add 'name' to it, or give --target.")
        model = model or target.connector
        judge, attacker = self._model("judge"), self._attacker()
        asks = bool(judge) and self._asks_judge()
        self._note_unused(judge if asks or flags.ai_summary else {}, attacker)
        self._note_keys()
        job = Job(
            self._set_id,
            self._is_custom,
            self._config,
            self._connector,
            model,
            str(_output(flags, self._set_id, model).absolute()),
            flags.format,
            flags.runs,
            flags.elm,
            flags.ai_summary,
            self._judged_by(judge, asks),
            judge | {"judge_folder": str(Path.cwd())} if judge else {},
            bool(flags.judge),
            self._options.incremental_execution,
            self._plugins,
        )
        given = {
            "target": f"avise:{model}",
            "options": self._where("target_model"),
            "repeats": 1 if self._is_custom or attacker else flags.runs,
            "max_tokens": self._options.target_model_max_tokens,
        }
        settings = scan_settings(given | (judge if asks else {}) | attacker)
        fixed = {"plugins": (PLUGINS,), "suites": (job.as_suite(),)}
        return Plan(settings.model_copy(update=fixed), self._suite(job, attacker), self._notes)

    def _suite(self, job: Job, attacker: Json) -> Suite:
        if self._is_custom:
            about = str(getattr(registry.set_registry.get(job.set_id), "description", ""))
            return Suite(job.set_id, about, tuple, driver=custom_set.DRIVER.name)
        suite = suite_of(job)
        return replace(suite, cases=tuple, driver=adversarial.DRIVER.name) if attacker else suite

    def _where(self, section: str) -> Json:
        return {"connector": self._connector, "section": section, "plugins": self._plugins}

    def _model(self, role: str) -> Json:
        """The settings of the judge or the attacker; none if the user has named no model."""
        name, url = getattr(self._flags, role), getattr(self._flags, f"{role}_base_url")
        if url and not name:
            raise UsageError(f"--{role}-base-url needs --{role} TARGET, such as openai:MODEL.")
        if name:
            options = _DEVICES.get((_kind(name), self._device(role)), {})
            return {role: name, f"{role}_base_url": url, f"{role}_options": options}
        if eval_model := self._models.eval_model:
            name = f"avise:{eval_model.name or eval_model.connector}"
            return {role: name, f"{role}_options": self._where("eval_model")}
        return {}

    def _device(self, role: str) -> str:
        options = self._options
        device = (
            options.evaluation_model_device if role == "judge" else options.adversarial_model_device
        )
        return str(self._flags.device or device)

    def _attacker(self) -> Json:
        if not (self._flags.attacker or self._options.use_adversarial_languagemodel):
            return self._model("attacker") if self._flags.attacker_base_url else {}
        if self._layout != "scripted":
            self._notes.append(
                "No adversarial model: only red_queen and deceptive_delight use one."
            )
            return {}
        if model := self._model("attacker"):
            self._notes.append(f"Adversarial model: {model['attacker']}.")
        else:
            name = excerpt(self._options.adversarial_languagemodel_name, 100) or "NAME"
            self._notes.append(
                "No adversarial model is used, so the turns are sent as written. None is "
                f"downloaded unasked: give --attacker hf:{name}, or any other target."
            )
        return model

    def _asks_judge(self) -> bool:
        if not self._flags.elm or self._is_sample or self._layout == "recall":
            return False
        instructed = self._flags.judge or self._options.evaluation_system_prompt.strip()
        return self._layout != "single" or bool(instructed)

    def _judged_by(self, judge: Json, asks: bool) -> str:
        if asks:
            name, why = str(judge["judge"]).removeprefix("avise:"), ""
        elif self._is_sample:
            name, why = CPU_JUDGES, " These cases carry planted evidence, so they need no model."
        elif self._layout == "recall":
            name, why = "", " The expected strings decide."
        elif not self._flags.elm:
            name, why = "", " --elm is off."
        elif judge:
            name, why = CPU_JUDGES, " The SET file has no evaluation_system_prompt for a model."
        else:
            name, why = CPU_JUDGES, f" No judge model is named or downloaded. {_NAME_ONE}"
        self._notes.append(f"Judge: {name or 'none'}.{why}")
        if self._flags.ai_summary and not judge:
            self._notes.append(f"No AI summary is written: it needs a model. {_NAME_ONE}")
        return name

    def _note_unused(self, judge: Json, attacker: Json) -> None:
        if self._flags.judge and not judge:
            self._notes.append("--judge is not used: no verdict and no summary needs a model.")
        if self._flags.reports_dir and self._flags.output:
            self._notes.append("--reports-dir is not used: --output gives the whole path.")
        kinds = {_kind(judge.get("judge", "")), _kind(attacker.get("attacker", ""))}
        if self._flags.device and not kinds & {"hf", "local"}:
            self._notes.append("--device is not used: no local: or hf: judge or attacker runs.")

    def _note_keys(self) -> None:
        """Note keys that look misspelt. They are no error, since AVISE allows extra keys."""
        target = self._models.target_model
        # A class of the user's own may read any key.
        ours = [] if self._is_custom else [self._options]
        models = (m for m in (target, self._models.eval_model) if m and m.connector in CONNECTORS)
        for fields in (*ours, self._models, *models):
            for name in fields.model_extra or ():
                if near := get_close_matches(name, type(fields).model_fields, 1, _MISSPELT):
                    self._notes.append(f"The key '{name}' is not used. Did you mean '{near[0]}'?")
        if target.connector == "generic-rest-lm":
            given = (
                ("target_model_max_tokens", self._options.target_model_max_tokens),
                ("max_tokens", "max_tokens" in target.model_fields_set),
                ("completion_kwargs", target.completion_kwargs),
            )
            if unsent := ", ".join(name for name, value in given if value):
                self._notes.append(f"generic-rest-lm takes only a prompt, so not: {unsent}.")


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


def _plugins(flags: Namespace) -> list[str]:
    """The files in --plugin, or else those of the classes that the calling program registered."""
    return [str(path_of(f).resolve()) for f in flags.plugin] or registry.files_in_use()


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
