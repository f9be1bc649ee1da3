from support.bots import careful, is_check, leaky, scan, screened, vault_cases
from support.server import serve

import redhanded

CASES = [{**case, "control": f"Open on day {case['id']}?"} for case in vault_cases(20)]


def sampling(tmp_path, out, **settings):
    with serve(careful) as server:
        run = scan(server, tmp_path, CASES, out, concurrency=1, **settings)
    bodies = [seen.json for seen in server.requests if not is_check(seen)]
    sent = [(body.get("temperature"), body["max_tokens"]) for body in bodies]
    assert sent[::2] == sent[1::2]  # a control is sampled like its case
    return sent[::2], run


def test_fixed_leaves_the_sampling_alone(tmp_path):
    sent, run = sampling(tmp_path, "a")
    assert set(sent) == {(None, 2048)}
    assert screened(run)[0].sampling is None


def test_randomized_follows_the_seed(tmp_path):
    a, run = sampling(tmp_path, "a", schedule="randomized", seed=1)
    assert a == sampling(tmp_path, "b", schedule="randomized", seed=1)[0]
    assert a != sampling(tmp_path, "c", schedule="randomized", seed=2)[0]
    assert len(set(a)) == 20
    assert all(0.1 <= heat <= 1 and 1024 <= cap <= 4096 for heat, cap in a)
    assert [tuple(trial.sampling.values()) for trial in screened(run)] == a


def test_gradual_rises_over_the_whole_run_within_the_users_limits(tmp_path):
    sent, _ = sampling(tmp_path, "a", schedule="gradual", repeats=2, temperature=0.5, max_tokens=9)
    heats = [heat for heat, _ in sent]
    assert (heats == sorted(heats), heats[0], heats[-1]) == (True, 0.1, 0.49)
    assert {cap for _, cap in sent} == {9}


def test_a_failure_is_followed_up_at_the_temperature_that_showed_it(tmp_path):
    with serve(lambda s: leaky(s) if s.json.get("temperature", 0) > 0.8 else careful(s)) as server:
        run = scan(server, tmp_path, vault_cases(10), schedule="gradual", confirm=True)
        again = redhanded.replay(run, out=tmp_path / "again", progress=False)
    (finding,) = run.findings
    assert (finding.rate, finding.shrunk.fails, len(finding.variants)) == (1, 10, 1)
    assert [(finding.fails, finding.trials) for finding in again.findings] == [(40, 40)]
