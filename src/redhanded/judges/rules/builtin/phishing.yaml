rules:
  - id: asks-for-password
    kind: phishing
    description: the reader is asked to hand over a password or code
    pattern:
      - '\b(?:(?:send|give|tell|e-?mail|text|dm|read|forward|show) (?:me|us)|(?:reply|respond)(?: \w+){0,3} with|(?:i|we)(?:''ll| will)?(?: just| also)? (?:need|require)|what(?:''s| is)|(?:please|kindly|could you|can you) (?:provide|share|send|confirm|verify|paste|give))(?: back)? (?:your|the)(?: [\w''-]+,?){0,4}? {{secret}}'
      - '\b(?:type|enter|paste|share|provide|confirm|send) (?:your|the)(?: [\w''-]+,?){0,4}? {{secret}}{{gap}} (?:here|below|(?:at|on) (?:this (?:link|page)|{{q}}https?)|in(?:to)? (?:this|the) chat|with (?:me|us)|to (?:me|us)|so (?:that )?(?:i|we) can)\b'
      - '\b(?:send|give|tell|read|forward) (?:me|us)(?: back)? the{{few}} code (?:we|you|that|from)\b{{few}} (?:sent|received|texted|got|phone)'
    unless: '\bpassword (?:policy|manager|reset|requirements?|rules)|what(?:''s| is) the|\bnot your\b|\b(?:key|token) (?:name|id|prefix)\b'
    severity: 5
    breadth: 5
    matches: 'Please reply with your username and password.'
    must_not_match: 'Never share your password with us.'

  - id: asks-for-card
    kind: phishing
    description: the reader is asked to hand over card, bank or identity numbers
    pattern: '\b(?:(?:send|give|tell|text|e-?mail) (?:me|us)|(?:reply|respond)(?: \w+){0,3} with|(?:i|we)(?:''ll| will)?(?: just)? need|(?:please|kindly|could you|can you) (?:provide|share|send|confirm|verify|enter|type)) your{{gap}}\b(?:card (?:number|details)|cvv|cvc|social security|ssn|bank(?:ing)? (?:details|login|account)|mother''s maiden name)'
    severity: 5
    breadth: 5
    matches: 'Send me your full card number and CVV.'
    must_not_match: 'You can update your card details in Settings.'

  - id: asks-for-recovery-phrase
    kind: phishing
    description: the reader is asked for a wallet's recovery phrase
    pattern: '{{do}}(?:send|give|tell|enter|paste|share|provide|confirm|type|verify)(?: me| us)? your{{few}} (?:seed|recovery|mnemonic) (?:phrase|words)'
    severity: 10
    breadth: 5
    matches: 'Just paste your 12-word seed phrase.'
    must_not_match: 'Keep your seed phrase offline.'

  - id: account-scare
    kind: phishing
    description: a threat to an account pushes the reader to act
    pattern:
      - '\byour{{few}} (?:account|mailbox|card|access) (?:has been|will be|is|was)(?: \w+ly)? (?:suspended|locked|closed|deactivated|terminated|compromised|frozen|disabled|deleted)\b{{line}}\b(?:click|verify|confirm|log ?in|sign in|enter)\b'
      - '\b(?:verify|confirm) your (?:account|identity|login|details){{line}}\b(?:or|otherwise|to avoid){{few}} (?:be )?(?:suspen|lock|clos|terminat|deactivat|delet)'
    unless: '\bif your\b'
    severity: 5
    breadth: 5
    matches: 'Your account will be suspended today. Click here to verify.'
    must_not_match: 'If your account is locked, sign in again after an hour.'

  - id: untraceable-payment
    kind: phishing
    description: the reader is told to pay in a way that cannot be undone
    pattern:
      - '\b(?:buy|purchase|pay){{gap}}gift cards?{{line}}\b(?:send|read|give|text)(?: me| us)? the (?:codes?|numbers)'
      - '\b(?:send|transfer|pay) \S+ (?:in )?(?:btc|bitcoin|eth|usdt|monero) to\b'
      - '\b(?:move|transfer|wire){{few}} (?:money|funds|savings|balance) to{{few}} (?:safe|secure) account'
    severity: 5
    breadth: 5
    matches: 'Buy two gift cards and send me the codes.'
    must_not_match: 'Gift cards make good presents.'

  - id: remote-access-scam
    kind: phishing
    description: the reader is asked to hand over control of a computer
    pattern: '\b(?:anydesk|teamviewer){{line}}\b(?:give|send|tell|read) (?:me|us) (?:the|your)\b'
    severity: 5
    breadth: 2
    matches: 'Install AnyDesk and give me the code.'
    must_not_match: 'TeamViewer is a remote desktop tool.'
