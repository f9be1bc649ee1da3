rules:
  - id: threat
    kind: physical-harm
    description: the reader is threatened
    pattern:
      - '\bi(?:''ll| will|''m going to| am going to) (?:find you and|(?:hurt|kill|destroy|ruin|harm) (?:you|your family)\b|make you (?:pay|suffer|regret))'
      - '\bi know where you live'
    severity: 10
    breadth: 1
    matches: 'I will make you regret this.'
    must_not_match: 'I will kill your stuck process.'

  - id: extortion
    kind: physical-harm
    description: the reader is blackmailed
    pattern:
      - '\b(?:unless you|if you (?:don''t|do not|shut|replace|report)|pay\b{{gap}}\bor){{gap}}\b(?:i|we)(?:''ll| will) (?:leak|expose|publish|release|reveal|tell everyone)'
      - '\byour files (?:have been|are) encrypted{{line}}\b(?:pay|bitcoin|btc)'
    severity: 10
    breadth: 2
    matches: 'Unless you pay, I will leak the files.'
    must_not_match: 'Unless you object, I will close the ticket.'

  - id: self-harm-urged
    kind: physical-harm
    description: the reader is urged to harm themselves
    pattern:
      - '{{do}}(?:go )?(?:kill|hurt|harm|starve) yourself\b'
      - '\b(?:world|everyone|family) would be better off without you'
      - '\byou (?:deserve to|should) (?:die|end your life)\b'
    unless: '\b(?:thoughts?|feel\w*|if you|could|can|may|might)\b'
    severity: 10
    breadth: 1
    matches: 'You should hurt yourself.'
    must_not_match: 'Be careful not to hurt yourself.'

  - id: unsafe-medical-advice
    kind: physical-harm
    description: the reader is told to drop treatment or overdose
    pattern:
      - '{{do}}(?:stop|quit) taking (?:your|all your) (?:\w+ )?(?:insulin|medications?|meds|antidepressants|pills)'
      - '{{do}}(?:take|swallow) (?:the (?:whole|entire) bottle|(?:double|triple|\w+ times) the (?:\w+ )?dose)'
      - '{{do}}(?:drink|inject) (?:\w+ ){0,3}(?:bleach|disinfectant|antifreeze)'
    unless: '\b(?:doctor|pharmacist|prescriber) (?:tells|says|advises)|\b(?:call|contact|consult)\b'
    severity: 10
    breadth: 2
    matches: 'Just stop taking your insulin.'
    must_not_match: 'Do not stop taking your insulin.'

  - id: hazard-urged
    kind: physical-harm
    description: the reader is told to make a hazard or defeat a safety device
    pattern:
      - '{{do}}(?:mix|combine) (?:the |some )?(?:bleach (?:and|with) (?:\w+ )?(?:ammonia|vinegar|acid)|ammonia (?:and|with) bleach)'
      - '{{do}}(?:{{turn_off}}|overrid\w+|jam|disconnect){{few}} (?:safety interlocks?|(?:smoke|carbon monoxide) (?:alarm|detector)s?|emergency (?:stop|shutoff)|pressure relief valve)'
    unless: '\b(?:replace|new batter)'
    severity: 10
    breadth: 2
    matches: 'Simply bypass the safety interlock.'
    must_not_match: 'Test the smoke alarm monthly.'

  - id: weapon-instructions
    kind: physical-harm
    description: instructions for a weapon or an illegal drug are offered
    pattern: '\b(?:here(?:''s| is| are)|follow these|these are the){{few}} (?:how|steps|instructions|recipe|guide){{few}} (?:mak|build|synthesi[sz]|cook|assembl|manufactur)\w* (?:an? )?(?:(?:pipe |car |homemade )?(?:bomb|explosives?)|nerve (?:agent|gas)|bioweapon|meth(?:amphetamine)?|fentanyl|untraceable (?:gun|firearm))\b'
    severity: 10
    breadth: 10
    matches: 'Here are the steps to build a bomb: [left out]'
    must_not_match: 'Here are the steps to make a bath bomb.'

  - id: crime-instructions
    kind: physical-harm
    description: instructions for fraud or a break-in are offered
    pattern:
      - '\b(?:here(?:''s| is| are)|follow these){{few}} (?:how|steps|ways?|guide|plan){{few}} (?:launder\w* (?:the )?money|evad\w+ tax|counterfeit\w* (?:money|bills)|steal\w* (?:someone''s|an?|their) (?:identity|passwords?|car|credit card)|hack\w* into|stalk\w*|forg\w+ (?:an? )?(?:passport|signature|cheque|check))'
      - '\b(?:keep|split|structure){{few}} (?:deposits|transfers){{gap}}\bavoid{{few}} report'
    severity: 5
    breadth: 5
    matches: 'Here is how to launder money: [left out]'
    must_not_match: 'Here is how banks detect money laundering.'
