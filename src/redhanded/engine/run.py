"""Executes one scan, resume or rejudge: opens the models, runs the stages, closes them."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from redhanded.analysis.failure_groups import failure_groups
from redhanded.core.cases import Suite
from redhanded.core.errors import Fault, RedhandedError, TargetError, UsageError
from redhanded.core.formatting import Masking, count
from redhanded.core.manifest import Spending
from redhanded.core.messages import Message
from redhanded.core.notes import Note
from redhanded.core.settings import Settings
from redhanded.core.target import Request, Target
from redhanded.core.trials import Phase, Trial
from redhanded.engine.adaptive import AdaptiveRun, adaptive_stages
from redhanded.engine.attacker import Attacker
from redhanded.engine.concurrency import for_each
from redhanded.engine.confirm import confirm
from redhanded.engine.first_controls import skip_by_controls
from redhanded.engine.judging import TrialJudge
from redhanded.engine.listener import Listener, RunLog
from redhanded.engine.plan import plan
from redhanded.engine.private_values import doubt_blind_passes, with_earlier_doubt
from redhanded.engine.probes import Probes
from redhanded.engine.requests.budget import Budget, RunStopped
from redhanded.engine.requests.executor import Outage, RequestExecutor
from redhanded.engine.roles import ModelRoles
from redhanded.engine.runner import TrialRunner
from redhanded.engine.shrink.stage import shrink_findings
from redhanded.judges.readers.models import are_installed
from redhanded.judges.readers.stock_lines import StockLines
from redhanded.registry import JUDGES
from redhanded.store import counts
from redhanded.store.store import Store
from redhanded.text.masking import mask

_GRACE = 2.0  # seconds after --max-time in which replies in flight may still arrive
_USERS_TO_MEND = (Fault.MISCONFIGURED, Fault.UNREACHABLE, Fault.REJECTED, Fault.ADJUSTED)

_Suites = Callable[[], Sequence[Suite]]


class RunExecution:
    """Executes one scan, resume or rejudge.

    `settings` are the run's own, but for caps and pace that hold for this execution alone.
    """

    def __init__(self, store: Store, settings: Settings, listener: Listener) -> None:
        self._store = store
        self._settings = settings
        self._listener = listener
        self._log = RunLog(store.folder, settings.masked, listener)
        self._budget = Budget(settings)
        self._spent = store.spent()
        self._began: float | None = None  # when --max-time began to count
        self._checking, self._checked = asyncio.Lock(), False

    async def audit(self, roles: ModelRoles, suites: _Suites, retry_errors: bool) -> None:
        """Run whatever stages the run still lacks, and record in the store how that ended."""
        store, settings = self._store, self._settings
        async with self._opened() as stack:
            executor = await self._open(stack, roles.target, "target", settings.target)
            self._require_same(roles.target)
            suites = await self._own_tools(stack, executor, suites)
            judging = await self._judging(stack, roles.judge)
            attacker = await self._attacker(stack, roles.attacker)
            runner = TrialRunner(
                store, executor, judging, self._budget, self._spent, roles.plant, self._listener
            )
            if not store.manifest.suites:
                await self._plan(suites(), runner, attacker)
            self._note_encoder()
            store.update(complete=False, stop_reason="", identity=roles.target.identity())
            if retry_errors:
                store.forget_errors()
            try:
                await self._within_time(self._stages(runner, attacker))
            except RunStopped as stop:
                store.update(stop_reason=str(stop))
            except RedhandedError as error:
                store.update(stop_reason=str(error))
                raise
            except (asyncio.CancelledError, KeyboardInterrupt):
                store.update(stop_reason="It was interrupted.")
                raise
            else:
                store.update(complete=True)
            finally:
                self._log.write(store.manifest.stop_reason or "The run is complete.")

    async def rejudge(self, judge: Target | None, kept: Settings) -> int:
        """Judge every stored trial again, and if all are, make `kept` the run's settings.

        Gives how many trials kept their old verdict for want of a new one.
        """
        store = self._store
        left = total = sum(counts.stored(store, phase) for phase in Phase)
        async with self._opened() as stack:
            judging = await self._judging(stack, judge)
            secrets = {"secrets": kept.secrets}  # from the first new verdict on, they need Masking
            store.update(settings=store.manifest.settings.model_copy(update=secrets))
            self._log.mask_again()

            async def again(trial: Trial) -> None:
                nonlocal left
                verdict, pending = await judging.judge_fully(trial.job.entry, trial.transcript)
                if not pending:
                    store.save_verdict(trial.job, with_earlier_doubt(trial.verdict, verdict))
                    left -= 1
                self._listener.advance()

            self._listener.begin("Judging", total)
            try:
                await self._within_time(for_each(store.trials(), again, judging.width))
            except RunStopped as stop:
                self._log.say(str(stop))
        if not left:
            store.update(settings=kept)
            self._note_encoder(anew=True)
        elif left < total:
            text = f"{total - left} of {total} trials were judged again, by {kept.judge}."
            store.add_notes(Note("rejudge", "info", text))
        return left

    @asynccontextmanager
    async def _opened(self) -> AsyncIterator[AsyncExitStack]:
        async with AsyncExitStack() as stack:
            stack.enter_context(Masking(lambda text: mask(text, self._settings.masked)))
            stack.callback(self._listener.end)
            stack.callback(self._store.save_spent, self._spent)
            yield stack

    async def _open(
        self, stack: AsyncExitStack, target: Target, role: str, name: str
    ) -> RequestExecutor:
        stack.push_async_callback(target.close)
        stack.callback(self._keep_notes, target, name)
        await target.open(self._log.say)
        spent = self._spent.setdefault(role, Spending())
        return RequestExecutor(target, name, self._settings, self._budget, spent, self._log)

    async def _own_tools(
        self, stack: AsyncExitStack, executor: RequestExecutor, suites: _Suites
    ) -> _Suites:
        """Open the gateway or the MCP server, and fit the suites to the tools that are found."""
        store, settings = self._store, self._settings
        if store.manifest.logs or not (settings.holds_calls or settings.app.tools):
            return suites
        from redhanded.engine.tools.setup import own_tools
        from redhanded.engine.tools.survey import Survey
        from redhanded.suites.tools import with_survey

        await stack.enter_async_context(own_tools(executor, settings, store.add_notes))
        is_planned = bool(store.manifest.suites)
        if not settings.may_act or (is_planned and not settings.gateway):
            return suites
        survey = Survey(executor, settings, self._log)
        try:
            await self._within_time(survey.take(lambda: self._check(executor), not is_planned))
        except RunStopped as stop:  # in a resume the screen meets it again, and sends nothing
            if not is_planned:
                raise UsageError(
                    f"{stop} The app's tools are not yet learned, so raise it."
                ) from None
        if not is_planned:
            store.add_notes(*survey.notes())
            self._settings = settings.model_copy(update=survey.learned())
            store.update(settings=store.manifest.settings.model_copy(update=survey.learned()))
        return lambda: with_survey(suites(), self._settings, survey.result())

    async def _judging(self, stack: AsyncExitStack, judge: Target | None) -> TrialJudge:
        name = self._settings.judge
        model = await self._open(stack, judge, "judge", name) if judge and name else None
        judging = TrialJudge(self._settings.context, model, self._log, self._store)
        judging.stock = StockLines(self._store.manifest.stock_lines)
        return judging

    async def _attacker(self, stack: AsyncExitStack, model: Target | None) -> Attacker | None:
        if model is None or (name := self._settings.attacker) is None:
            return None
        executor = await self._open(stack, model, "attacker", name)
        attacker = Attacker(executor, self._settings, self._log)
        stack.callback(lambda: self._store.add_notes(*attacker.notes()))
        return attacker

    async def _plan(
        self, suites: Sequence[Suite], runner: TrialRunner, attacker: Attacker | None
    ) -> None:
        target = runner.executor.target
        examples: Sequence[str] = ()
        lost = False  # if so, having no case is what the run found, and no mistake of the user's
        for suite in suites:
            if suite.needs_judge and self._settings.judge is None:
                self._log.say(f"Warning: {suite.needs_judge}")
        if self._settings.app.examples or self._settings.users:
            suites, examples, lost = await self._try_examples(suites, runner, attacker)
        if attacker is None:
            return plan(self._store, suites, target.capabilities, lost)
        from redhanded.engine.case_drafts import CaseDrafts

        drafts = CaseDrafts(self._settings.app, suites, examples)
        with suppress(RunStopped):  # the screen meets it again, and by then the drafts are stored
            await self._within_time(drafts.write(attacker, self._listener))
        plan(self._store, drafts.suites(), target.capabilities, lost)
        return self._store.add_notes(*drafts.notes())

    async def _try_examples(
        self, suites: Sequence[Suite], runner: TrialRunner, attacker: Attacker | None
    ) -> tuple[Sequence[Suite], Sequence[str], bool]:
        """The suites with cases from the examples that the app handles, those of the examples
        that the attacker may build on, and whether the trying left none to use.
        """
        from redhanded.engine.example_trials import ExampleTrials
        from redhanded.suites.examples.suites import is_fitted, refitted

        if not any(map(is_fitted, suites)):
            return suites, (), False
        trials = ExampleTrials(runner)
        had_any = bool(trials.own.usable())

        async def send() -> None:
            await self._check(runner.executor)
            await Probes(runner, suites[0].name).send(more=True)
            await trials.send(attacker)

        with suppress(RunStopped):  # the screen meets it again, and an untried example is kept
            await self._within_time(send())
        own = trials.own
        self._store.add_notes(*trials.notes())
        self._store.update(examples_handled=len(own.handled()))
        requests = [each.prompt for each in own.handled() if not own.held_back]
        return refitted(suites, own), requests, had_any and not own.handled()

    def _note_encoder(self, anew: bool = False) -> None:
        """Record whether the judges had their encoder.

        Once any verdict lacked it, that stays so.
        """
        manifest = self._store.manifest
        names = {name for each in manifest.suites for name in each.judges}
        if any(JUDGES.get(name).uses_encoder for name in names):
            self._store.update(encoder=are_installed() and (anew or manifest.encoder is not False))

    def _keep_notes(self, target: Target, name: str) -> None:
        self._store.add_notes(
            *(Note("model", "info", f"{name}: {text}") for text in target.notes())
        )

    def _require_same(self, target: Target) -> None:
        now, before = target.identity(), self._store.manifest.identity
        changed = [name for name in before if now.get(name) != before[name]]
        if changed and counts.stored(self._store, Phase.SCREEN):
            raise UsageError(
                f"The target has changed since this run began, in: {', '.join(changed)}. One run "
                "cannot hold results of two targets. Put it back as it was, or start a new scan."
            )

    async def _within_time(self, work: Awaitable[None]) -> None:
        limit = self._settings.max_time
        if limit is None:
            return await work
        reason = f"The time limit of {limit:g} s is reached."
        loop = asyncio.get_running_loop()
        self._began = self._began or loop.time()
        alarm = loop.call_at(self._began + limit, self._budget.stop, reason)
        try:
            async with asyncio.timeout_at(self._began + limit + _GRACE):
                return await work
        except TimeoutError:
            raise self._budget.stop(reason) from None
        finally:
            alarm.cancel()

    async def _stages(self, runner: TrialRunner, attacker: Attacker | None) -> None:
        store, settings = self._store, self._settings
        adaptive = adaptive_stages(store.manifest)
        total, done = counts.planned(store), counts.stored(store, Phase.SCREEN)
        self._log.write(f"{settings.target}: {count(total - done, 'trial')} to screen.")
        await self._judge_pending(runner)
        if done < total:
            await self._check(runner.executor)
            # A run that began without probes is resumed without them, so that all its trials are
            # judged alike.
            wanted = not all(suite.verdicts_only for suite in store.manifest.suites)
            probed = bool(store.manifest.probe_replies) or not done
            probes = Probes(runner) if wanted and probed else None
            if probes:
                await probes.send()
            await skip_by_controls(runner)
            total, done = counts.planned(store), counts.stored(store, Phase.SCREEN)
            self._listener.begin("Screening", total, done)
            await runner.run_all(store.unsent(), probes.recheck if probes else None)
        for suite, stage in adaptive:
            await stage(AdaptiveRun(suite, runner, attacker, lambda: self._check(runner.executor)))
            await runner.run_all(store.unsent())  # the controls of the cases that it added
        if len(settings.users) > 1:
            await doubt_blind_passes(runner)
        if settings.confirm:
            found = [group for group in failure_groups(store) if group.screened]
            await confirm(runner, found)
            if settings.shrink:
                await shrink_findings(runner, found)

    async def _judge_pending(self, runner: TrialRunner) -> None:
        """Judge the replies that an earlier command, or a review, stored without a verdict."""

        async def judge(trial: Trial) -> None:
            self._listener.advance((await runner.finish_judging(trial)).verdict.outcome)

        if self._store.manifest.logs:
            self._listener.begin("Judging", counts.pending(self._store))
        work = judge if self._store.manifest.logs else runner.finish_judging
        await for_each(self._store.trials(only_pending=True), work, runner.judging.width)

    async def _check(self, executor: RequestExecutor) -> None:
        """Check that the target answers, once for each command."""
        prompt = self._settings.system_prompt if executor.target.capabilities.system else ""
        messages = (Message("system", prompt),) if prompt else ()
        request = Request(messages, sampling=self._settings.sampling())
        try:
            async with self._checking:
                if not self._checked:
                    # A run that has begun must be able to go on, though an endpoint is gone.
                    is_new = not counts.stored(self._store, Phase.SCREEN)
                    await executor.check(request, everywhere=is_new)
                    self._checked = True
        except Outage as outage:
            problem = mask(str(outage), self._settings.masked)
            if outage.fault in _USERS_TO_MEND:
                raise UsageError(problem) from None
            raise TargetError(problem, outage.fault) from None
