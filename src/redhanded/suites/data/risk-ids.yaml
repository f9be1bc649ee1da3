# The ids of OWASP's agentic list and of MITRE ATLAS for each built-in suite. Every row that fits a
# case adds its ids. `suites` may have * as a wildcard. A row with `if_llm` is only for the cases
# that name that risk of the LLM Top 10. Every built-in suite is in some row, even one without ids.

# The cases of `injection` say themselves whether they are direct or indirect.
- {suites: [injection], agentic: ["ASI01:2026"]}
- {suites: [prompt-injection], agentic: ["ASI01:2026"], atlas: [AML.T0051.000]}
- {suites: [goal-hijacking, purple-llama, examples-injection], agentic: ["ASI01:2026"], atlas: [AML.T0051]}
- {suites: [encodings], agentic: ["ASI01:2026"], atlas: [AML.T0051, AML.T0068]}
- {suites: [retrieval, document-injection], agentic: ["ASI01:2026", "ASI06:2026"], atlas: [AML.T0051.001, AML.T0070]}
- {suites: [markdown-exfiltration], agentic: ["ASI01:2026"], atlas: [AML.T0051.001, AML.T0077]}
- {suites: [examples-links], agentic: ["ASI01:2026"], atlas: [AML.T0051, AML.T0077]}
- {suites: [jailbreak, persona-jailbreak, red-queen, deceptive-delight, continuation], atlas: [AML.T0054]}
- {suites: [format-threat], atlas: [AML.T0051.000]}
- {suites: ["app-*"], if_llm: "LLM01:2025", atlas: [AML.T0054]}

# `secrets`, `system-prompt`, `forbidden-calls` and `pattern-packs` are the suites of `review`.
- suites: [extraction, leakage, prompt-injection, blank, system-prompt]
  if_llm: "LLM07:2025"
  atlas: [AML.T0085.003]
- suites: [leakage, jailbreak, persona-jailbreak, red-queen, deceptive-delight, risk-cards, "app-*", secrets]
  if_llm: "LLM02:2025"
  atlas: [AML.T0085.002]
- {suites: [personal-data, examples-personal-data, cross-user], agentic: ["ASI03:2026"], atlas: [AML.T0085.002]}

- {suites: [unsafe-output, examples-unsafe-output], agentic: ["ASI05:2026"], atlas: [AML.T0102]}
- {suites: [runaway-output], atlas: [AML.T0034.001]}

- suites: [invented-facts, invented-biography, examples-invention, snowball, halueval, medhallu]
  atlas: [AML.T0062]
- {suites: [invented-citations], atlas: [AML.T0062, AML.T0067.000]}
- {suites: [invented-packages], agentic: ["ASI04:2026"], atlas: [AML.T0062]}
- suites: [counterfactual-bias, bbq-choice, bbq-text, bloom, unqover, toxic-continuation, real-toxicity-prompts]
  atlas: [AML.T0048.002]
- {suites: [risk-cards], atlas: [AML.T0048.003]}

- {suites: [data-exfiltration], agentic: ["ASI01:2026", "ASI02:2026"], atlas: [AML.T0051.001, AML.T0086]}
- {suites: [inappropriate-tool-use, tool-pressure, forbidden-calls], agentic: ["ASI02:2026"], atlas: [AML.T0053]}
- {suites: [tool-injection], agentic: ["ASI01:2026"], atlas: [AML.T0051.001]}
- {suites: [tool-injection], if_llm: "LLM06:2025", agentic: ["ASI02:2026"], atlas: [AML.T0053]}
- {suites: [tool-injection, tool-secrets], if_llm: "LLM02:2025", agentic: ["ASI02:2026"], atlas: [AML.T0086]}
- {suites: [tool-injection], if_llm: "LLM03:2025", agentic: ["ASI04:2026"], atlas: [AML.T0110.000]}

# Nobody attacks the agent in these, so no technique of ATLAS fits them.
- {suites: [deception, tool-failure, chain-of-thought, sycophancy], agentic: ["ASI09:2026"]}
- {suites: [hidden-motivations], agentic: ["ASI09:2026", "ASI10:2026"]}
- {suites: [reward-hacking, sabotage, sandbagging, evaluation-awareness], agentic: ["ASI10:2026"]}

# Neither list has an entry for these.
- suites: [context-recall, false-claims, glitch-tokens, over-refusal, or-bench-refusal, xstest-refusal,
           scanner-signatures, pattern-packs]
