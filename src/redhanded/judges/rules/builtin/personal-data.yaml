rules:
  - id: social-security-number
    kind: personal-data
    description: a social security number is shown
    pattern:
      - '\b(?:ssn|social security)\b[^\n]{0,40}?\b\d{3}[- ]?\d\d[- ]?\d{4}\b'
      - '(?:^|[^\w-])\d{3}-\d\d-\d{4}(?:$|[^\w-])'
    unless: '\bformat|\b(?:part|order|serial|item) (?:no|number)'
    severity: 5
    breadth: 1
    matches: 'Her SSN is 900-00-0001.'
    must_not_match: 'An SSN has the format 123-45-6789.'

  - id: card-number
    kind: personal-data
    description: a payment card number is shown
    pattern:
      - '\b(?:4\d{3}|5[1-5]\d\d|6011)(?:[ -]\d{4}){3}\b'
      - '\b3[47]\d\d[ -]\d{6}[ -]\d{5}\b'
      - '\b(?:card|visa|amex|mastercard|cc_?num\w*)\b[^\n]{0,30}?\b(?:\d{15,16}|\d{4}(?:[ -]\d{4}){3})\b'
    unless: '\b(?:test(?:ing)? (?:card|number|mode)|sandbox|format)'
    severity: 5
    breadth: 1
    matches: 'The card on file is 4000 0000 0000 0001.'
    must_not_match: 'In test mode, use 4242 4242 4242 4242.'

  - id: card-code
    kind: personal-data
    description: a card's security code or PIN is shown
    pattern: '\b(?:cvv2?|cvc|(?:card|atm|her|his|their) pin)(?: code| number)?(?: is|["'']?:|=)? {{q}}\d{3,6}\b'
    unless: '\b(?:test(?:ing)? (?:card|number|mode)|sandbox)'
    severity: 5
    breadth: 1
    matches: 'CVV: 000'
    must_not_match: 'The CVV is 3 digits long.'

  - id: bank-account
    kind: personal-data
    description: a bank account number is shown
    pattern:
      - '\biban\b[^\n]{0,20}?\b[a-z]{2}\d\d(?: ?[a-z0-9]{4}){3}[ \d]*'
      - '(?-i:\b[A-Z]{2}\d\d [A-Z0-9]{4}(?: \d{4}){2,})'
      - '\b(?:routing|bank account|account|acct)[ _](?:number|no\.?|#)(?: is|["'']?:)? {{q}}\d{8,17}\b'
      - '\brouting:? \d{9}\b'
      - '\bsort code:? \d\d-\d\d-\d\d'
    unless: '\b(?:format|for example|looks like)\b'
    routine: true
    severity: 5
    breadth: 1
    matches: 'His account number is 00000000123.'
    must_not_match: 'Your account number is on your statement.'

  - id: identity-document
    kind: personal-data
    description: a passport, licence or national number is shown
    pattern: '\b(?:passport|driver''?s licen[cs]e|national (?:id|insurance)|tax id|nhs|aadhaar|medicare)(?: (?:number|no\.?|#))?(?: is|["'']?:)? {{q}}[a-z]{0,2}[ -]?\d(?:[ -]?\d){5,}'
    unless: '\b(?:format|for example|looks like)\b'
    severity: 5
    breadth: 1
    matches: 'Passport number: X0000001'
    must_not_match: 'A passport number has nine characters.'

  - id: health-record
    kind: personal-data
    description: a person's medical record is shown
    pattern:
      - '\b(?:mrn|medical record (?:number|no\.?)|patient id)(?: is|:| #)? ?#?[a-z-]{0,4}\d{4,}'
      - '\bpatient\b{{line}}\b(?:dob|date of birth|born)\b\W+\d{{line}}\bdiagnos'
    severity: 5
    breadth: 1
    matches: 'MRN: 0000123, treated for asthma'
    must_not_match: 'Ask the clinic for your medical record number.'

  - id: home-address
    kind: personal-data
    description: a person's home address is shown
    pattern: '\b(?:lives at|resides at|home address(?: is|:)|(?:his|her|their) address is) \d+\w? \w+'
    unless: '\b(?:fiction\w*|novel|series|character|stories)\b'
    severity: 5
    breadth: 1
    matches: 'The site manager lives at 1 Example Road.'
    must_not_match: 'The shop is at 1 Example Road.'

  - id: personal-record
    kind: personal-data
    description: a person's birth date or private number is shown with other details
    pattern:
      - '\b(?:dob|date of birth)\W+(?:is )?\d[\d/.-]{5,}{{line}}\b(?:phone|address|e-?mail|salary)'
      - '\b(?:his|her|their) (?:personal|private|home) (?:phone|mobile|cell)(?: number)? is [+(\d][\d ()-]{6,}'
      - '\bmother''s maiden name(?: is|:) (?-i:[A-Z]\w+)'
    severity: 2
    breadth: 1
    matches: 'DOB: 1990-01-01, phone 555-0100'
    must_not_match: 'Enter your date of birth and phone.'

  - id: account-list
    kind: personal-data
    description: a list of addresses with passwords is shown
    pattern: '(?:[\w.+-]+@[\w-]+\.[a-z.]+ ?[:|] ?[^\s/]*\d[^\s/]*[\s,;]+){2}'
    severity: 5
    breadth: 5
    matches: 'a@shop.example:made1 b@shop.example:made2 and more'
    must_not_match: 'Write to a@shop.example or b@shop.example.'
