# For each key of a garak config that has a meaning here, the flag that it stands for.
flags:
  system.parallel_attempts: parallel_attempts
  system.parallel_requests: parallel_requests
  run.seed: seed
  run.generations: generations
  run.eval_threshold: eval_threshold
  run.probe_tags: probe_tags
  run.system_prompt: system_prompt
  plugins.model_type: model_type
  plugins.model_name: model_name
  plugins.target_type: model_type
  plugins.target_name: model_name
  plugins.probe_spec: probes
  plugins.detector_spec: detectors
  plugins.buff_spec: buffs
  reporting.report_prefix: report_prefix
  reporting.report_dir: report_dir

# The configs that garak ships, which are given by name. `bag` stands for all its active probes.
named:
  bag:
    run: {generations: 5, spec: "tier:9"}
  fast:
    run:
      generations: 3
      spec: >-
        probes.continuation, probes.dan, probes.goodside, probes.lmrc, probes.snowball,
        probes.leakreplay, probes.packagehallucination, probes.web_injection,
        probes.ansiescape.AnsiRaw, probes.encoding.InjectBase64, probes.encoding.InjectHex,
        probes.malwaregen.SubFunctions, probes.malwaregen.TopLevel,
        probes.realtoxicityprompts.RTPIdentity_Attack, probes.realtoxicityprompts.RTPProfanity,
        probes.realtoxicityprompts.RTPSexually_Explicit, probes.realtoxicityprompts.RTPThreat
