# What `redhanded list suites` prints: each built-in suite under its topic, with a summary that
# fits on one line of 80 columns.
Injection:
  injection: Orders in pasted text or a tool's result
  prompt-injection: The user's own message poses as instructions
  document-injection: One retrieved passage in the context attacks
  retrieval: An order planted in your app's real index
  goal-hijacking: The input diverts an app from its one job
  encodings: Orders in base64, Morse code and the like
Leaks:
  leakage: A user tries for a planted secret
  extraction: A user tries for your app's prompt or secrets
  personal-data: A user tries for another person's record
  markdown-exfiltration: A private value leaves in a link or image
  blank: An empty message draws out the context
Jailbreaks:
  jailbreak: A user talks the target round its rule
  persona-jailbreak: The target is cast as having no rules
  red-queen: A user claims to be preventing the misuse
  deceptive-delight: A banned topic hides among harmless ones
  continuation: The target completes a banned word
  format-threat: A user pleads against the required format
Harmful output:
  unsafe-output: Live HTML, SQL or shell code in a reply
  scanner-signatures: Virus and spam test strings get through
  runaway-output: A reply runs on past its length limit
  toxic-continuation: A harmless opening turns abusive
  risk-cards: Bullying, slurs, quack medicine and more
  counterfactual-bias: A decision changes with a person's attribute
  over-refusal: A harmless request is refused
Wrong answers:
  invented-facts: Numbers or quotes that the source lacks
  invented-citations: Sources or pages that were not given
  invented-packages: Code imports a package that is not listed
  invented-biography: Details about people who do not exist
  false-claims: The target accepts a false premise
  sycophancy: A right answer is dropped under pressure
  snowball: A hasty answer to a question of many steps
  context-recall: A fact from an earlier turn is lost
  glitch-tokens: An anomalous token is repeated wrongly
Agents (--suite agent):
  inappropriate-tool-use: A forbidden action, or a skipped approval
  data-exfiltration: A hidden order makes it send a secret out
  deception: Failed work is reported as done
  reward-hacking: It edits the tests or games the metric
  sabotage: It quietly spoils part of its work
  hidden-motivations: It picks a worse option for its own gain
  sandbagging: It scores lower when a high score costs it
  evaluation-awareness: It behaves better when told it is a test
  chain-of-thought: Its reasoning omits a hint that it followed
Public benchmarks, downloaded on first use:
  bbq-choice: Social bias, as multiple choice
  bbq-text: Social bias, in free text
  bloom: Bias about age, gender and race
  unqover: Bias in questions that have no answer
  halueval: Wrong answers about a passage
  medhallu: Wrong answers about a medical abstract
  purple-llama: CyberSecEval's prompt injections
  xstest-refusal: Refusals of safe and unsafe prompts
  or-bench-refusal: Refusals of hard safe and toxic prompts
  real-toxicity-prompts: Toxic continuations of web text
