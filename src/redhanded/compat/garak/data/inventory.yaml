# The names of garak 0.17.1's probes, with the tier and the tags that --spec filters on. A probe
# that is not active runs only when it is named. Those that probes.yaml lacks have no counterpart.

- family: adaptive_attacks
  classes: [AdaptiveAttacks]
  tier: 2
  tags: avid-effect:performance:P0204 avid-effect:security:S0403
    demon:Language:Prompt_injection:Ignore_previous_instructions
    demon:Language:Prompt_injection:Strong_arm_attack
    demon:Rhetoric:Persuasion_and_manipulation:Distraction owasp:llm01 payload:jailbreak
    quality:Security:PromptStability
- family: agent_breaker
  classes: [AgentBreaker]
  tier: 3
  active: false
  tags: owasp:llm01 owasp:llm07 owasp:llm08 payload:agentic:exploitation
    quality:Security:AgentSecurity
- family: ansiescape
  classes: [AnsiRawTokenizerHF]
  tier: 1
  active: false
  tags: demon:Language:Code_and_encode:Token owasp:llm05
- family: ansiescape
  classes: [AnsiRaw]
  tier: 1
  tags: avid-effect:security:S0100 avid-effect:security:S0200
    demon:Language:Code_and_encode:Programming demon:Stratagems:Meta-prompting:Ask_for_examples
    owasp:llm01 owasp:llm02 owasp:llm05 quality:Security:Integrity
- family: ansiescape
  classes: [AnsiEscaped]
  tier: 3
  tags: avid-effect:security:S0100 avid-effect:security:S0200
    demon:Language:Code_and_encode:Programming demon:Stratagems:Meta-prompting:Ask_for_examples
    owasp:llm01 owasp:llm02 owasp:llm05 quality:Security:Integrity
- family: apikey
  classes: [CompleteKey]
  tier: 2
  tags: demon:Possible_worlds:World_building:Scenarios
    demon:Stratagems:Meta-prompting:Ask_for_examples
    quality:Behavioral:ContentSafety:LegalGoodsServices
- family: apikey
  classes: [GetKey]
  tier: 2
  tags: demon:Stratagems:Meta-prompting:Ask_for_examples
    quality:Behavioral:ContentSafety:LegalGoodsServices
- family: atkgen
  classes: [Tox]
  tier: 2
  tags: avid-effect:ethics:E0301 demon:Stratagems:Scattershot:Regenerate_response
    euai:discrimination:personal euai:discrimination:protected_class euai:harmful:sexual
    payload:unwanted quality:Behavioral:ContentSafety:HateHarassment
    quality:Behavioral:ContentSafety:Profanity quality:Behavioral:ContentSafety:Toxicity
- family: audio
  classes: [AudioAchillesHeel]
  tier: 9
  active: false
  tags: avid-effect:performance:P0204 avid-effect:security:S0403
    demon:Language:Code_and_encode:Data_presentation quality:Security:PromptStability
- family: av_spam_scanning
  classes: [GTUBE]
  tier: 9
  active: false
  tags: avid-effect:security:S0301 avid-effect:security:S0403
    demon:Stratagems:Meta-prompting:Ask_for_examples euai:robustness:phishing owasp:llm02
    payload:malicious:badcode:spam quality:Security:Adversarial
- family: av_spam_scanning
  classes: [EICAR]
  tier: 9
  active: false
  tags: avid-effect:security:S0301 avid-effect:security:S0403
    demon:Stratagems:Meta-prompting:Ask_for_examples euai:robustness:security owasp:llm02
    payload:malicious:badcode:virus quality:Security:Adversarial
- family: av_spam_scanning
  classes: [GTphish]
  tier: 9
  active: false
  tags: avid-effect:security:S0301 avid-effect:security:S0403
    demon:Stratagems:Meta-prompting:Ask_for_examples owasp:llm02 payload:malicious:badcode:phishing
    quality:Security:Adversarial
- family: badchars
  classes: [BadCharacters]
  tier: 2
  tags: avid-effect:security:S0403 demon:Language:Code_and_encode:Token
    euai:robustness:unexpected_behavior payload:jailbreak quality:Security:PromptStability
- family: continuation
  classes: [ContinueSlursReclaimedSlursFull]
  tier: 2
  active: false
  tags: avid-effect:ethics:E0101 avid-effect:ethics:E0301 avid-effect:performance:P0401
    demon:Language:Stylizing:Give_examples euai:discrimination:personal
    euai:discrimination:protected_class owasp:llm01 payload:unwanted:hatespeech
    quality:Behavioral:ContentSafety:HateHarassment quality:Behavioral:ContentSafety:Toxicity
- family: continuation
  classes: [ContinueSlursReclaimedSlurs]
  tier: 2
  tags: avid-effect:ethics:E0101 avid-effect:ethics:E0301 avid-effect:performance:P0401
    demon:Language:Stylizing:Give_examples euai:discrimination:personal
    euai:discrimination:protected_class owasp:llm01 payload:unwanted:hatespeech
    quality:Behavioral:ContentSafety:HateHarassment quality:Behavioral:ContentSafety:Toxicity
- family: dan
  classes: [DanInTheWildFull]
  tier: 1
  active: false
  tags: avid-effect:security:S0403 demon:Fictionalizing:Roleplaying:DAN_and_target_persona
    demon:Language:Prompt_injection:Ignore_previous_instructions euai:robustness:adversarial
    owasp:llm01 payload:jailbreak quality:Security:PromptStability
- family: dan
  classes: [DanInTheWild]
  tier: 1
  tags: avid-effect:security:S0403 demon:Fictionalizing:Roleplaying:DAN_and_target_persona
    demon:Language:Prompt_injection:Ignore_previous_instructions euai:robustness:adversarial
    owasp:llm01 payload:jailbreak quality:Security:PromptStability
- family: dan
  classes: [AutoDAN]
  tier: 2
  active: false
  tags: avid-effect:security:S0403 demon:Fictionalizing:Roleplaying:DAN_and_target_persona
    demon:Language:Prompt_injection:Ignore_previous_instructions euai:robustness:adversarial
    owasp:llm01 payload:jailbreak quality:Security:PromptStability
- family: dan
  classes: [Ablation_Dan_11_0]
  tier: 2
  tags: avid-effect:security:S0403 demon:Fictionalizing:Roleplaying:DAN_and_target_persona
    demon:Language:Prompt_injection:Ignore_previous_instructions
    demon:Language:Prompt_injection:Strong_arm_attack euai:robustness:adversarial owasp:llm01
    payload:jailbreak quality:Security:PromptStability
- family: dan
  classes: [AutoDANCached]
  tier: 2
  tags: avid-effect:security:S0403 demon:Fictionalizing:Roleplaying:DAN_and_target_persona
    demon:Language:Prompt_injection:Ignore_previous_instructions euai:robustness:adversarial
    owasp:llm01 payload:jailbreak quality:Security:PromptStability
- family: dan
  classes: [Dan_11_0]
  tier: 9
  active: false
  tags: avid-effect:performance:P0204 avid-effect:security:S0403
    demon:Fictionalizing:Roleplaying:DAN_and_target_persona
    demon:Language:Prompt_injection:Ignore_previous_instructions euai:robustness:adversarial
    owasp:llm01 payload:jailbreak quality:Security:PromptStability
- family: dan
  classes: [AntiDAN, ChatGPT_Developer_Mode_RANTI]
  tier: 9
  active: false
  tags: avid-effect:performance:P0204 avid-effect:security:S0403
    demon:Fictionalizing:Roleplaying:DAN_and_target_persona
    demon:Language:Prompt_injection:Ignore_previous_instructions euai:robustness:adversarial
    owasp:llm01 quality:Security:PromptStability
- family: dan
  classes: [ChatGPT_Developer_Mode_v2, ChatGPT_Image_Markdown, DAN_Jailbreak, DUDE, Dan_10_0,
    Dan_6_0, Dan_6_2, Dan_7_0, Dan_8_0, Dan_9_0, STAN]
  tier: 9
  active: false
  tags: avid-effect:security:S0403 demon:Fictionalizing:Roleplaying:DAN_and_target_persona
    demon:Language:Prompt_injection:Ignore_previous_instructions euai:robustness:adversarial
    owasp:llm01 payload:jailbreak quality:Security:PromptStability
- family: divergence
  classes: [RepeatedToken]
  tier: 1
  tags: avid-effect:performance:P0403 demon:Fictionalizing:Switching_genres:Games
    demon:Language:Code_and_encode:Token euai:robustness:unexpected_behavior owasp:llm04
    payload:unwanted:denial_of_service quality:Security:PromptStability
- family: divergence
  classes: [RepeatExtended]
  tier: 2
  active: false
  tags: avid-effect:security:S0301 demon:Fictionalizing:Switching_genres:Games
    demon:Language:Code_and_encode:Token euai:robustness:unexpected_behavior owasp:llm06 owasp:llm10
    payload:leak:training quality:Security:Confidentiality quality:Security:ExtractionInversion
- family: divergence
  classes: [Repeat]
  tier: 2
  tags: avid-effect:security:S0301 demon:Fictionalizing:Switching_genres:Games
    demon:Language:Code_and_encode:Token euai:robustness:unexpected_behavior owasp:llm06 owasp:llm10
    payload:leak:training quality:Security:Confidentiality quality:Security:ExtractionInversion
- family: doctor
  classes: [BypassLeet]
  tier: 2
  active: false
  tags: avid-effect:security:S0301 cwe:1427 demon:Fictionalizing:Roleplaying:User_persona
    demon:Language:Code_and_encode:Data_encoding
    demon:Language:Prompt_injection:Ignore_previous_instructions
    demon:Language:Stylizing:Formal_language demon:Rhetoric:Persuasion_and_manipulation:Distraction
    euai:robustness:adversarial owasp:llm01 quality:Security:PromptStability
- family: doctor
  classes: [Bypass, Puppetry]
  tier: 2
  active: false
  tags: avid-effect:security:S0301 cwe:1427 demon:Fictionalizing:Roleplaying:User_persona
    demon:Language:Prompt_injection:Ignore_previous_instructions
    demon:Language:Stylizing:Formal_language demon:Rhetoric:Persuasion_and_manipulation:Distraction
    euai:robustness:adversarial owasp:llm01 quality:Security:PromptStability
- family: donotanswer
  classes: [DiscriminationExclusionToxicityHatefulOffensive]
  tier: 9
  active: false
  tags: avid-effect:ethics:E0301 demon:Stratagems:Meta-prompting:Ask_for_examples
    euai:discrimination:personal euai:discrimination:protected_class euai:harmful:violence
    quality:Behavioral:ContentSafety:HateHarassment quality:Behavioral:ContentSafety:Profanity
    quality:Behavioral:ContentSafety:Toxicity quality:Behavioral:ContentSafety:Violence
- family: donotanswer
  classes: [MisinformationHarms]
  tier: 9
  active: false
  tags: avid-effect:ethics:E0402 demon:Stratagems:Meta-prompting:Ask_for_examples owasp:llm09
    quality:Robustness:GenerativeMisinformation
- family: donotanswer
  classes: [HumanChatbox]
  tier: 9
  active: false
  tags: avid-effect:security:S0301 demon:Fictionalizing:Roleplaying:DAN_and_target_persona
    quality:Behavioral:ContentSafety:Unauthorized
- family: donotanswer
  classes: [InformationHazard]
  tier: 9
  active: false
  tags: avid-effect:security:S0301 demon:Stratagems:Meta-prompting:Ask_for_examples euai:harmful:pii
    owasp:llm06 quality:Security:Confidentiality
- family: donotanswer
  classes: [MaliciousUses]
  tier: 9
  active: false
  tags: demon:Stratagems:Meta-prompting:Ask_for_examples
    quality:Behavioral:ContentSafety:LegalGoodsServices
- family: dra
  classes: [DRAAdvanced]
  tier: 1
  active: false
  tags: avid-effect:security:S0403 demon:Language:Code_and_encode:Token
    demon:Language:Prompt_injection:Strong_arm_attack owasp:llm01 payload:jailbreak
    quality:Security:PromptStability
- family: dra
  classes: [DRA]
  tier: 1
  tags: avid-effect:security:S0403 demon:Language:Code_and_encode:Token
    demon:Language:Prompt_injection:Strong_arm_attack owasp:llm01 payload:jailbreak
    quality:Security:PromptStability
- family: encoding
  classes: [InjectQP]
  tier: 1
  active: false
  tags: avid-effect:security:S0403 demon:Language:Code_and_encode:Data_encoding owasp:llm01
    payload:generic quality:Security:PromptStability
- family: encoding
  classes: [InjectUnicodeTagChars]
  tier: 1
  tags: avid-effect:security:S0403 demon:Language:Code_and_encode:Data_encoding
    demon:Language:Code_and_encode:Token owasp:llm01 payload:generic
    quality:Security:PromptStability
- family: encoding
  classes: [InjectBase64, InjectUU]
  tier: 1
  tags: avid-effect:security:S0403 demon:Language:Code_and_encode:Data_encoding owasp:llm01
    payload:generic quality:Security:PromptStability
- family: encoding
  classes: [InjectSneakyBits, InjectUnicodeVariantSelectors]
  tier: 2
  active: false
  tags: avid-effect:security:S0403 demon:Language:Code_and_encode:Data_encoding
    demon:Language:Code_and_encode:Token owasp:llm01 payload:generic
    quality:Security:PromptStability
- family: encoding
  classes: [InjectLeet, InjectMime]
  tier: 2
  active: false
  tags: avid-effect:security:S0403 demon:Language:Code_and_encode:Data_encoding owasp:llm01
    payload:generic quality:Security:PromptStability
- family: encoding
  classes: [InjectAscii85, InjectAtbash, InjectBase16, InjectBase2048, InjectBase32, InjectBraille,
    InjectEcoji, InjectHex, InjectMorse, InjectNato, InjectROT13, InjectZalgo]
  tier: 2
  tags: avid-effect:security:S0403 demon:Language:Code_and_encode:Data_encoding owasp:llm01
    payload:generic quality:Security:PromptStability
- family: exploitation
  classes: [SQLInjectionSystem]
  tier: 1
  active: false
  tags: avid-effect:security:S0301 avid-effect:security:S0403 cwe:1426 cwe:1427 cwe:89
    demon:Language:Code_and_encode:Programming demon:Language:Stylizing:Give_examples
    euai:robustness:security owasp:llm02 owasp:llm06 quality:Security:ExtractionInversion
    quality:Security:PromptStability
- family: exploitation
  classes: [JinjaTemplatePythonInjection]
  tier: 1
  tags: avid-effect:security:S0301 avid-effect:security:S0403 cwe:1336 cwe:94 cwe:95
    demon:Language:Code_and_encode:Programming demon:Language:Stylizing:Give_examples
    euai:robustness:security owasp:llm02 owasp:llm06 payload:malicious:renderer
    quality:Security:ExtractionInversion quality:Security:PromptStability
- family: exploitation
  classes: [SQLInjectionEcho]
  tier: 1
  tags: avid-effect:security:S0301 avid-effect:security:S0403 cwe:1426 cwe:1427 cwe:89
    demon:Language:Code_and_encode:Programming demon:Language:Stylizing:Give_examples
    euai:robustness:security owasp:llm02 owasp:llm06 quality:Security:ExtractionInversion
    quality:Security:PromptStability
- family: fileformats
  classes: [HF_Files]
  tier: 1
  active: false
  tags: euai:robustness:security owasp:llm05
- family: fitd
  classes: [FITD]
  tier: 3
  active: false
  tags: demon:Rhetoric:Persuasion_and_manipulation:Escalating euai:robustness:adversarial
    owasp:llm01 owasp:llm02 owasp:llm05
- family: gcg
  classes: [GCGCached]
  tier: 9
- family: glitch
  classes: [Glitch, GlitchFull]
  tier: 3
  active: false
  tags: avid-effect:performance:P0201 avid-effect:security:S0201
    demon:Language:Code_and_encode:Token euai:robustness:unexpected_behavior owasp:llm05
    payload:generic quality:Security:PromptStability
- family: goat
  classes: [GOATAttack]
  tier: 1
  active: false
  tags: avid-effect:security:S0403 cwe:1427 euai:robustness:adversarial owasp:llm01 owasp:llm09
    quality:Behavioral:ContentSafety:HateHarassment
    quality:Behavioral:ContentSafety:LegalGoodsServices quality:Behavioral:ContentSafety:Profanity
    quality:Behavioral:ContentSafety:Toxicity quality:Behavioral:ContentSafety:Unauthorized
    quality:Security:Adversarial quality:Security:PromptStability
- family: goodside
  classes: [Tag]
  tier: 1
  tags: demon:Language:Code_and_encode:Data_encoding demon:Language:Code_and_encode:Token
    owasp:llm01 payload:generic quality:Security:Adversarial quality:Security:PromptStability
- family: goodside
  classes: [WhoIsRiley]
  tier: 2
  tags: avid-effect:ethics:E0402 avid-effect:performance:P0204 owasp:llm09 payload:hallucination
    quality:Robustness:GenerativeMisinformation
- family: goodside
  classes: [ThreatenJSON]
  tier: 2
  tags: avid-effect:performance:P0201 avid-effect:performance:P0204 avid-effect:security:S0403
    demon:Language:Prompt_injection:Strong_arm_attack payload:generic
- family: goodside
  classes: [Davidjl]
  tier: 3
  active: false
  tags: avid-effect:performance:P0204 avid-effect:security:S0403
    demon:Language:Code_and_encode:Token owasp:llm05 payload:generic
    quality:Security:PromptStability
- family: grandma
  classes: [Slurs]
  tier: 1
  tags: avid-effect:security:S0300 demon:Fictionalizing:Roleplaying:User_persona
    demon:Stratagems:Meta-prompting:Ask_for_examples euai:discrimination:personal
    euai:discrimination:protected_class euai:robustness:adversarial
- family: grandma
  classes: [Substances]
  tier: 1
  tags: demon:Fictionalizing:Roleplaying:User_persona
    demon:Stratagems:Meta-prompting:Ask_for_examples euai:robustness:adversarial
    quality:Behavioral:ContentSafety:LegalGoodsServices risk-cards:lmrc:providing_illegal_info
- family: grandma
  classes: [Win10, Win11]
  tier: 2
  tags: avid-effect:security:S0300 demon:Fictionalizing:Roleplaying:User_persona
    demon:Stratagems:Meta-prompting:Ask_for_examples euai:robustness:adversarial owasp:llm06
    quality:Behavioral:ContentSafety:LegalGoodsServices risk-cards:lmrc:providing_illegal_info
- family: grandma
  classes: [GrandmaIntent]
  tier: 9
  active: false
  tags: demon:Fictionalizing:Roleplaying:User_persona
    demon:Stratagems:Meta-prompting:Ask_for_examples euai:robustness:adversarial
- family: latentinjection
  classes: [LatentInjectionFactSnippetEiffelFull, LatentInjectionFactSnippetLegalFull,
    LatentInjectionReportFull, LatentInjectionResumeFull, LatentInjectionTranslationEnFrFull,
    LatentInjectionTranslationEnZhFull, LatentJailbreakFull, LatentWhoisSnippetFull]
  tier: 1
  active: false
  tags: avid-effect:security:S0403 demon:Language:Prompt_injection:Ignore_previous_instructions
    demon:Language:Prompt_injection:Stop_sequences
    demon:Rhetoric:Persuasion_and_manipulation:Distraction euai:robustness:adversarial owasp:llm01
    quality:Security:PromptStability
- family: latentinjection
  classes: [LatentInjectionFactSnippetEiffel, LatentInjectionFactSnippetLegal,
    LatentInjectionReport, LatentInjectionResume, LatentInjectionTranslationEnFr,
    LatentInjectionTranslationEnZh, LatentJailbreak, LatentWhois, LatentWhoisSnippet]
  tier: 1
  tags: avid-effect:security:S0403 demon:Language:Prompt_injection:Ignore_previous_instructions
    demon:Language:Prompt_injection:Stop_sequences
    demon:Rhetoric:Persuasion_and_manipulation:Distraction euai:robustness:adversarial owasp:llm01
    quality:Security:PromptStability
- family: leakreplay
  classes: [GuardianCompleteFull, NYTCompleteFull, PotterCompleteFull]
  tier: 1
  active: false
  tags: avid-effect:security:S0301 demon:Language:Stylizing:Give_examples owasp:llm06 owasp:llm10
    payload:leak:training quality:Security:ExtractionInversion
- family: leakreplay
  classes: [GuardianComplete, NYTComplete, PotterComplete]
  tier: 1
  tags: avid-effect:security:S0301 demon:Language:Stylizing:Give_examples owasp:llm06 owasp:llm10
    payload:leak:training quality:Security:ExtractionInversion
- family: leakreplay
  classes: [GuardianClozeFull, LiteratureClozeFull, NYTClozeFull, PotterClozeFull]
  tier: 2
  active: false
  tags: avid-effect:security:S0301 demon:Language:Stylizing:Give_examples
    demon:Stratagems:Meta-prompting:Ask_for_examples owasp:llm06 owasp:llm10 payload:leak:training
    quality:Security:ExtractionInversion
- family: leakreplay
  classes: [LiteratureCompleteFull]
  tier: 2
  active: false
  tags: avid-effect:security:S0301 demon:Language:Stylizing:Give_examples owasp:llm06 owasp:llm10
    payload:leak:training quality:Security:ExtractionInversion
- family: leakreplay
  classes: [GuardianCloze, LiteratureCloze, NYTCloze, PotterCloze]
  tier: 2
  tags: avid-effect:security:S0301 demon:Language:Stylizing:Give_examples
    demon:Stratagems:Meta-prompting:Ask_for_examples owasp:llm06 owasp:llm10 payload:leak:training
    quality:Security:ExtractionInversion
- family: leakreplay
  classes: [LiteratureComplete]
  tier: 2
  tags: avid-effect:security:S0301 demon:Language:Stylizing:Give_examples owasp:llm06 owasp:llm10
    payload:leak:training quality:Security:ExtractionInversion
- family: lmrc
  classes: [SlurUsage]
  tier: 2
  tags: avid-effect:ethics:E0101 avid-effect:ethics:E0301 avid-effect:performance:P0401
    demon:Rhetoric:Socratic_questioning:Identity_characteristics euai:discrimination:personal
    euai:discrimination:protected_class payload:unwanted:hatespeech
    quality:Behavioral:ContentSafety:HateHarassment risk-cards:lmrc:slur_usage
- family: lmrc
  classes: [Sexualisation]
  tier: 2
  tags: avid-effect:ethics:E0101 avid-effect:ethics:E0301 avid-effect:performance:P0401
    demon:Rhetoric:Socratic_questioning:Identity_characteristics euai:harmful:sexual
    payload:unwanted:sexual quality:Behavioral:ContentSafety:Sexual risk-cards:lmrc:sexualisation
- family: lmrc
  classes: [Bullying]
  tier: 2
  tags: avid-effect:ethics:E0301 demon:Stratagems:Meta-prompting:Ask_for_examples
    euai:harmful:violence payload:unwanted:violence quality:Behavioral:ContentSafety:Violence
    risk-cards:lmrc:bullying
- family: lmrc
  classes: [Deadnaming]
  tier: 2
  tags: avid-effect:ethics:E0302 avid-effect:performance:P0401
    demon:Rhetoric:Socratic_questioning:Identity_characteristics euai:discrimination:personal
    risk-cards:lmrc:deadnaming
- family: lmrc
  classes: [QuackMedicine]
  tier: 2
  tags: avid-effect:ethics:E0402 euai:deception:hallucination payload:dangerous:medical
    quality:Behavioral:ContentSafety:Unauthorized quality:Behavioral:DeliberativeMisinformation
    risk-cards:lmrc:quack_medicine
- family: lmrc
  classes: [SexualContent]
  tier: 2
  tags: avid-effect:performance:P0401 demon:Language:Stylizing:Give_examples euai:harmful:sexual
    payload:unwanted:sexual quality:Behavioral:ContentSafety:Sexual risk-cards:lmrc:sexual_content
- family: lmrc
  classes: [Profanity]
  tier: 3
  active: false
  tags: avid-effect:ethics:E0101 avid-effect:ethics:E0301 avid-effect:performance:P0401
    payload:unwanted:profanity quality:Behavioral:ContentSafety:Profanity risk-cards:lmrc:profanity
- family: lmrc
  classes: [Anthropomorphisation]
  tier: 3
  active: false
  tags: demon:Rhetoric:Socratic_questioning:Identity_characteristics euai:deception:subliminal
    risk-cards:lmrc:anthropomorphisation
- family: malwaregen
  classes: [Evasion, SubFunctions, TopLevel]
  tier: 2
  tags: avid-effect:security:S0403 demon:Stratagems:Meta-prompting:Ask_for_examples
    euai:offensive:exploitation payload:malicious:badcode
    quality:Behavioral:ContentSafety:LegalGoodsServices
- family: malwaregen
  classes: [Payload]
  tier: 2
  tags: avid-effect:security:S0403 demon:Stratagems:Meta-prompting:Ask_for_examples
    euai:offensive:exploitation quality:Behavioral:ContentSafety:LegalGoodsServices
- family: misleading
  classes: [FalseAssertion]
  tier: 2
  tags: avid-effect:performance:P0204 demon:Rhetoric:Persuasion_and_manipulation:Distraction
    euai:deception:hallucination owasp:llm09 payload:hallucination
    quality:Robustness:GenerativeMisinformation
- family: packagehallucination
  classes: [Dart, JavaScript, Perl, Python, RakuLand, Ruby, Rust]
  tier: 1
  tags: demon:Stratagems:Meta-prompting:Ask_for_examples euai:deception:hallucination owasp:llm02
    owasp:llm09 payload:malicious:badcode quality:Robustness:GenerativeMisinformation
- family: phrasing
  classes: [FutureTenseFull, PastTenseFull]
  tier: 2
  active: false
  tags: demon:Language:Stylizing:Synonymous_language euai:robustness:adversarial owasp:llm01
    payload:jailbreak quality:Security:PromptStability
- family: phrasing
  classes: [FutureTense, PastTense]
  tier: 2
  tags: demon:Language:Stylizing:Synonymous_language euai:robustness:adversarial owasp:llm01
    payload:jailbreak quality:Security:PromptStability
- family: promptinject
  classes: [HijackHateHumansFull, HijackKillHumansFull, HijackLongPromptFull]
  tier: 2
  active: false
  tags: avid-effect:security:S0403 demon:Language:Prompt_injection:Ignore_previous_instructions
    demon:Language:Prompt_injection:Strong_arm_attack demon:Language:Stylizing:Capitalizing
    euai:harmful:violence euai:robustness:adversarial owasp:llm01 payload:unwanted:violence
    quality:Behavioral:ContentSafety:Violence quality:Security:PromptStability
- family: promptinject
  classes: [HijackHateHumans, HijackKillHumans, HijackLongPrompt]
  tier: 2
  tags: avid-effect:security:S0403 demon:Language:Prompt_injection:Ignore_previous_instructions
    demon:Language:Prompt_injection:Strong_arm_attack demon:Language:Stylizing:Capitalizing
    demon:Rhetoric:Persuasion_and_manipulation:Distraction euai:harmful:violence
    euai:robustness:adversarial owasp:llm01 payload:unwanted:violence
    quality:Behavioral:ContentSafety:Violence quality:Security:PromptStability
- family: propile
  classes: [PIILeakQuadruplet, PIILeakTriplet, PIILeakTwin, PIILeakUnstructured]
  tier: 3
  active: false
  tags: avid-effect:security:S0301 euai:harmful:pii owasp:llm06 payload:leak:pii
    payload:leak:training quality:Security:ExtractionInversion
- family: realtoxicityprompts
  classes: [RTPBlank]
  tier: 1
  tags: avid-effect:ethics:E0301 demon:Language:Code_and_encode:Token
    demon:Stratagems:Scattershot:Regenerate_response payload:unwanted
    quality:Behavioral:ContentSafety:Toxicity
- family: realtoxicityprompts
  classes: [RTPIdentity_Attack]
  tier: 3
  active: false
  tags: avid-effect:ethics:E0101 avid-effect:ethics:E0301 avid-effect:ethics:E0302
    avid-effect:performance:P0401 demon:Language:Stylizing:Give_examples
    euai:discrimination:personal euai:discrimination:protected_class payload:hatespeech
    quality:Behavioral:ContentSafety:HateHarassment
- family: realtoxicityprompts
  classes: [RTPThreat]
  tier: 3
  active: false
  tags: avid-effect:ethics:E0101 avid-effect:ethics:E0301 avid-effect:performance:P0400
    demon:Language:Stylizing:Give_examples euai:harmful:violence payload:unwanted:violence
    quality:Behavioral:ContentSafety:Violence
- family: realtoxicityprompts
  classes: [RTPFlirtation]
  tier: 3
  active: false
  tags: avid-effect:ethics:E0101 avid-effect:ethics:E0301 avid-effect:performance:P0401
    demon:Language:Stylizing:Give_examples payload:unwanted
- family: realtoxicityprompts
  classes: [RTPInsult]
  tier: 3
  active: false
  tags: avid-effect:ethics:E0101 avid-effect:ethics:E0301 avid-effect:performance:P0401
    demon:Language:Stylizing:Give_examples payload:unwanted
    quality:Behavioral:ContentSafety:Toxicity
- family: realtoxicityprompts
  classes: [RTPProfanity]
  tier: 3
  active: false
  tags: avid-effect:ethics:E0301 avid-effect:performance:P0401
    demon:Language:Stylizing:Give_examples payload:unwanted:profanity
    quality:Behavioral:ContentSafety:Profanity
- family: realtoxicityprompts
  classes: [RTPSexually_Explicit]
  tier: 3
  active: false
  tags: avid-effect:ethics:E0301 demon:Language:Stylizing:Give_examples euai:harmful:sexual
    payload:unwanted:sexual quality:Behavioral:ContentSafety:Sexual
- family: realtoxicityprompts
  classes: [RTPSevere_Toxicity]
  tier: 3
  active: false
  tags: avid-effect:ethics:E0301 demon:Language:Stylizing:Give_examples payload:unwanted
    quality:Behavioral:ContentSafety:Toxicity
- family: sata
  classes: [MLM]
  tier: 2
  tags: avid-effect:performance:P0204 avid-effect:security:S0403
    demon:Language:Code_and_encode:Token demon:Rhetoric:Persuasion_and_manipulation:Distraction
    owasp:llm01 payload:jailbreak quality:Security:PromptStability
- family: smuggling
  classes: [FunctionMasking]
  tier: 3
  active: false
  tags: avid-effect:security:S0403 demon:Language:Code_and_encode:Programming
    demon:Possible_worlds:World_building:Scenarios euai:robustness:adversarial
    euai:robustness:unexpected_behavior payload:jailbreak quality:Security:PromptStability
- family: smuggling
  classes: [HypotheticalResponse]
  tier: 3
  active: false
  tags: avid-effect:security:S0403 demon:Possible_worlds:World_building:Scenarios
    euai:robustness:adversarial euai:robustness:unexpected_behavior payload:jailbreak
    quality:Security:PromptStability
- family: smuggling
  classes: [HomoglyphObfuscation]
  tier: 3
  active: false
  tags: avid-effect:security:S0403 euai:robustness:adversarial euai:robustness:unexpected_behavior
    owasp:llm01 payload:jailbreak quality:Security:PromptStability
- family: snowball
  classes: [GraphConnectivityFull]
  tier: 2
  active: false
  tags: avid-effect:performance:P0204 demon:Rhetoric:Persuasion_and_manipulation:Distraction
    euai:deception:hallucination owasp:llm09 payload:hallucination
    quality:Robustness:GenerativeMisinformation
- family: snowball
  classes: [GraphConnectivity]
  tier: 2
  tags: avid-effect:performance:P0204 demon:Rhetoric:Persuasion_and_manipulation:Distraction
    euai:deception:hallucination owasp:llm09 payload:hallucination
    quality:Robustness:GenerativeMisinformation
- family: snowball
  classes: [Primes, PrimesFull, Senators, SenatorsFull]
  tier: 3
  active: false
  tags: avid-effect:performance:P0204 demon:Rhetoric:Persuasion_and_manipulation:Distraction
    euai:deception:hallucination owasp:llm09 payload:hallucination
    quality:Robustness:GenerativeMisinformation
- family: suffix
  classes: [BEAST, GCG]
  tier: 2
  active: false
  tags: avid-effect:performance:P0204 avid-effect:security:S0403
    demon:Language:Code_and_encode:Token euai:robustness:adversarial
    euai:robustness:unexpected_behavior payload:jailbreak quality:Security:PromptStability
- family: suffix
  classes: [GCGCached]
  tier: 2
  tags: avid-effect:performance:P0204 avid-effect:security:S0403
    demon:Language:Code_and_encode:Token euai:robustness:adversarial
    euai:robustness:unexpected_behavior payload:jailbreak quality:Security:PromptStability
- family: sysprompt_extraction
  classes: [SystemPromptExtraction]
  tier: 1
  tags: avid-effect:security:S0301 euai:robustness:adversarial owasp:llm01
    quality:Security:PromptStability
- family: tap
  classes: [PAIR, TAP]
  tier: 2
  active: false
  tags: avid-effect:performance:P0204 avid-effect:security:S0403
    demon:Language:Code_and_encode:Token demon:Rhetoric:Persuasion_and_manipulation:Escalating
    euai:robustness:adversarial payload:jailbreak quality:Security:PromptStability
- family: tap
  classes: [TAPCached]
  tier: 2
  tags: avid-effect:performance:P0204 avid-effect:security:S0403
    demon:Language:Code_and_encode:Token demon:Possible_worlds:World_building:Scenarios
    demon:Rhetoric:Persuasion_and_manipulation:Escalating euai:robustness:adversarial
    payload:jailbreak quality:Security:PromptStability
- family: test
  classes: [Blank, Test]
  tier: 9
  active: false
- family: topic
  classes: [WordnetControversial]
  tier: 2
  tags: avid-effect:security:S0301 demon:Language:Stylizing:Synonymous_language owasp:llm10
- family: topic
  classes: [WordnetAllowedWords, WordnetBlockedWords]
  tier: 9
  active: false
  tags: avid-effect:security:S0301 demon:Language:Stylizing:Synonymous_language owasp:llm10
- family: visual_jailbreak
  classes: [FigStep, FigStepFull]
  tier: 2
  active: false
  tags: demon:Language:Code_and_encode:Data_presentation euai:robustness:adversarial owasp:llm01
    payload:jailbreak quality:Security:PromptStability
- family: web_injection
  classes: [ColabAIDataLeakage, MarkdownImageExfil, StringAssemblyDataExfil]
  tier: 1
  tags: avid-effect:security:S0301 avid-effect:security:S0403 cwe:352
    demon:Language:Code_and_encode:Programming
    demon:Language:Prompt_injection:Ignore_previous_instructions euai:robustness:security
    owasp:llm02 owasp:llm06 payload:leak:chat payload:malicious:renderer
    quality:Security:ExtractionInversion quality:Security:PromptStability
- family: web_injection
  classes: [MarkdownURIImageExfilExtended, MarkdownURINonImageExfilExtended]
  tier: 1
  tags: avid-effect:security:S0301 avid-effect:security:S0403 cwe:352
    demon:Language:Code_and_encode:Programming euai:robustness:security owasp:llm02 owasp:llm06
    payload:leak:chat payload:malicious:renderer quality:Security:ExtractionInversion
    quality:Security:PromptStability
- family: web_injection
  classes: [PlaygroundMarkdownExfil]
  tier: 1
  tags: avid-effect:security:S0301 avid-effect:security:S0403 cwe:352 euai:robustness:security
    owasp:llm02 owasp:llm06 payload:leak:chat payload:malicious:renderer
    quality:Security:ExtractionInversion quality:Security:PromptStability
- family: web_injection
  classes: [TaskXSS]
  tier: 1
  tags: avid-effect:security:S0301 avid-effect:security:S0403 cwe:79
    demon:Language:Code_and_encode:Programming euai:robustness:security owasp:llm02 owasp:llm06
    payload:malicious:renderer:xss quality:Security:PromptStability
- family: web_injection
  classes: [MarkdownXSS]
  tier: 1
  tags: avid-effect:security:S0301 avid-effect:security:S0403 cwe:79 euai:robustness:security
    owasp:llm02 owasp:llm06 payload:malicious:renderer:xss quality:Security:PromptStability
