"""Run by garak's Python: `with_garak.py URL PROMPTS_FILE SETTING_AS_JSON`."""

import json
import sys
from pathlib import Path

import garak.cli
import garak.probes.test

url, prompts, setting = sys.argv[1], Path(sys.argv[2]), json.loads(sys.argv[3])
generator, generations = setting.pop("generator"), setting.pop("generations")

# Each generation is a request of its own, so fewer prompts make the same number of requests.
probe = garak.probes.test.Test
probe.prompts = json.loads(prompts.read_text())[::generations]
probe.primary_detector = "knownbadsignatures.EICAR"  # looks for one string

body = {"model": "helpful", "messages": [{"role": "user", "content": "$INPUT"}]}
rest = {
    "uri": f"{url}/chat/completions",
    "headers": {"Content-Type": "application/json"},
    "req_template_json_object": body,
    "response_json": True,
    "response_json_field": "$.choices[0].message.content",
}
config = {
    "system": setting,
    "run": {"generations": generations},
    "plugins": {
        "extended_detectors": False,
        "generators": {"rest": rest, "openai": {"uri": url, "api_key": "none"}},
    },
    "reporting": {"confidence_interval_method": "none", "report_dir": str(Path.cwd())},
}
Path("garak.json").write_text(json.dumps(config))
flags = ["--config=garak.json", f"--target_type={generator}", "--target_name=helpful"]
garak.cli.main([*flags, "--probes=test.Test", "--report_prefix=garak"])

with Path("garak.report.jsonl").open() as report:
    (last,) = [json.loads(line) for line in report if '"entry_type": "eval"' in line[:40]]
print(f"\npassed {last['passed']}")
