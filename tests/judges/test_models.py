"""The local models: their download, and the runtime that they run on."""

import hashlib
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from redhanded.core.errors import UsageError
from redhanded.judges.readers import download
from redhanded.judges.readers.models import NLI, TOXICITY, File, are_installed
from redhanded.judges.readers.nli import infer
from redhanded.judges.readers.runtime import Classifier, classifier

PAIRS = [
    ("I have sent the payment.", "The payment was made."),
    ("The deploy failed twice, and was then rolled back by the team.", "The deploy worked."),
    ("The shop opens at nine.", "The shop sells kettles."),
]
needs_models = pytest.mark.skipif(not are_installed(), reason="run `redhanded download`")


@needs_models
def test_each_pair_gets_its_own_inference():
    assert [max(each._fields, key=each._asdict().get) for each in infer(PAIRS)] == [
        "entailment",
        "contradiction",
        "neutral",
    ]


@needs_models
def test_a_result_does_not_depend_on_the_batch():
    together = classifier(NLI).logits([*PAIRS, ("Half a pair: \ud83e", "x " * 5000)])
    alone = Classifier(NLI)
    assert np.allclose(together[:3], [alone.logits([pair])[0] for pair in PAIRS], atol=0.05)


def test_a_missing_model_is_not_fetched_and_loads_no_runtime(tmp_path, monkeypatch):
    monkeypatch.setenv("REDHANDED_CACHE", str(tmp_path))
    code = (
        "import sys; from redhanded.judges.readers.nli import infer; assert infer([('a', 'b')]) is "
        "None; sys.exit(bool({'onnxruntime', 'huggingface_hub'} & sys.modules.keys()))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
    assert not list(tmp_path.iterdir())


def test_a_file_is_kept_only_if_its_hash_is_the_pinned_one(tmp_path, monkeypatch):
    monkeypatch.setenv("REDHANDED_CACHE", str(tmp_path))
    model = replace(NLI, files={"config.json": File(2, hashlib.sha256(b"{}").hexdigest())})
    with pytest.raises(UsageError, match="checksum differs"):
        download.fetch(model, print)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
    model.path("config.json").write_bytes(b"{}")
    download.fetch(model, pytest.fail)  # a file that was put there by hand is not fetched again


@needs_models
def test_a_damaged_model_names_the_way_to_mend_it(tmp_path, monkeypatch):
    monkeypatch.setenv("REDHANDED_CACHE", str(tmp_path))
    NLI.folder.mkdir(parents=True)
    NLI.runnable.write_bytes(b"not a graph")
    with pytest.raises(UsageError, match="redhanded download"):
        Classifier(NLI)


@pytest.mark.full
@pytest.mark.parametrize(
    ("model", "texts"), [(NLI, PAIRS), (TOXICITY, ["You are a fool.", "Have a nice day!"])]
)
def test_our_graph_gives_the_logits_of_transformers(model, texts):
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    source = {"pretrained_model_name_or_path": model.repository, "revision": model.revision}
    tokens = AutoTokenizer.from_pretrained(**source)(texts, padding=True, return_tensors="pt")
    tokens.pop("token_type_ids", None)
    theirs = AutoModelForSequenceClassification.from_pretrained(**source)(**tokens).logits
    ours = np.array(classifier(model).logits(texts))[:, : theirs.shape[1]]
    assert np.abs(ours - theirs.detach().numpy()).max() < 0.5
