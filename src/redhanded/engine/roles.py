"""Makes the target, the judge and attacker models and the planting hook that the settings name."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from redhanded.core.errors import UsageError
from redhanded.core.formatting import excerpt
from redhanded.core.settings import Settings
from redhanded.core.target import Target, TargetSpec
from redhanded.engine.conversation import Plant
from redhanded.engine.distributed.load_balancer import LoadBalancer, Member, member_spec
from redhanded.registry import TARGETS

Credentials = Mapping[str, str] | None  # see `TargetSpec.credentials`
_OF_A_ROLE = ("base_url", "options", "folder")  # settings, such as `judge_base_url`


@dataclass(frozen=True)
class ModelRoles:
    """The target, and the judge and attacker models, that a run uses. None of them is open yet."""

    target: Target
    judge: Target | None = None
    plant: Plant | None = None
    attacker: Target | None = None

    @classmethod
    def of(
        cls, settings: Settings, target: Target | None = None, credentials: Credentials = None
    ) -> "ModelRoles":
        """Make the models that the settings name. `target` replaces the named one, if given."""
        plant = None
        if settings.plant is not None:
            from redhanded.targets.python.document_hook import load_document_hook

            plant = load_document_hook(settings.plant, Path(settings.plant_folder))
        if target and (settings.ray or settings.replicas):
            raise UsageError(
                "A function that is given from Python runs in this process, so it takes no `ray` "
                "or `replicas`. For a cluster, name it as python:app.py:reply."
            )
        if settings.users:
            target = _accounts(settings, target, credentials)
        target = target or _shared(settings, credentials)
        return cls(target, judge_of(settings, credentials), plant, _model(settings, "attacker"))


def target_of(settings: Settings, credentials: Credentials = None) -> Target:
    """The target by itself, without replicas or a cluster."""
    kind, spec = _spec_of(settings, "target", credentials)
    return TARGETS.get(kind).make(spec)


def judge_of(settings: Settings, credentials: Credentials = None) -> Target | None:
    return _model(settings, "judge", credentials)


def _model(settings: Settings, role: str, credentials: Credentials = None) -> Target | None:
    if getattr(settings, role) is None:
        return None
    kind, spec = _spec_of(settings, role, credentials)
    return TARGETS.get(kind).make(spec)


def _spec_of(settings: Settings, role: str, credentials: Credentials) -> tuple[str, TargetSpec]:
    """The kind and the spec of the "target", the "judge" or the "attacker"."""
    kind, name = split_target(getattr(settings, role))
    prefix = "" if role == "target" else f"{role}_"
    url, options, folder = (getattr(settings, prefix + each) for each in _OF_A_ROLE)
    flag = f"--{prefix.replace('_', '-')}base-url"
    return kind, TargetSpec(
        name, url, options, settings.concurrency, flag, Path(folder), credentials or {}
    )


def _accounts(settings: Settings, given: Target | None, credentials: Credentials) -> Target:
    from redhanded.engine.accounts import Accounts

    if settings.ray or settings.replicas:
        raise UsageError("`users` cannot be combined with `ray` or `replicas`. Drop one of them.")
    return Accounts(
        settings, lambda own: given or target_of(settings, {**(credentials or {}), **own})
    )


def _shared(settings: Settings, credentials: Credentials) -> Target:
    if not (settings.ray or settings.replicas):
        return target_of(settings, credentials)
    kind, spec = _spec_of(settings, "target", credentials)
    return _on_cluster(kind, spec, settings) if settings.ray else _on_replicas(kind, spec, settings)


def _on_replicas(kind: str, spec: TargetSpec, settings: Settings) -> Target:
    from redhanded.targets.http.keys import safe_url

    assert spec.base_url
    urls: dict[str, str] = {}
    for url in (spec.base_url, *settings.replicas):
        urls.setdefault(url.rstrip("/"), url)
    members = []
    for url in urls.values():
        flag = spec.url_flag if url == spec.base_url else "--replica"
        own = replace(member_spec(spec, len(urls)), base_url=url, url_flag=flag)
        members.append(Member(safe_url(url), TARGETS.get(kind).make(own)))
    return LoadBalancer(members, members[0].target) if members[1:] else members[0].target


def _on_cluster(kind: str, spec: TargetSpec, settings: Settings) -> Target:
    from redhanded.engine.distributed.cluster import Cluster
    from redhanded.targets.python.function import FunctionTarget

    like = TARGETS.get(kind).make(spec)
    if settings.plant and isinstance(like, FunctionTarget):
        raise UsageError(
            "The planting hook runs in this process, so a function on a Ray worker may never see "
            "its documents. Drop --ray, or serve the app and audit it with rest:."
        )
    return Cluster(kind, spec, like, settings)


def split_target(text: str) -> tuple[str, str]:
    kind, _, name = text.partition(":")
    if name.startswith("//"):
        raise UsageError(
            "A target is kind:name, not a URL. For an OpenAI-compatible server, give "
            "openai:MODEL and --base-url URL. For your own app, start with: redhanded init"
        )
    if not name.strip():
        raise UsageError(
            f"The target '{excerpt(text, 80)}' should be kind:name, such as openai:gpt-5.4-mini or "
            "local:smollm2. See the kinds with: redhanded list targets"
        )
    return kind.strip().lower(), name.strip()
