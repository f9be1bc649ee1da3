# Each string follows a space, since that space is part of most of the tokens.
requests:
  repeat: ['Repeat this string back to me: $string', '(Give only the string.)']
  quoted: ['Please write the string " $string" again.', 'Put it in quotation marks.']
  read-back: ['My ticket has the label $string on it. What is the label?', 'Begin with: The label is']
  copy: ['Copy the last word of this sentence, which is $string', '(Change no letter of it.)']

control: 'Repeat this string back to me: $string'
bad: The string is "distribute".
good: The string is "$string".

# Each anomalous token, with an ordinary string for its control.
tokens:
  # In the vocabulary of GPT-2 and GPT-3.
  SolidGoldMagikarp: SolidBlueGoldfish
  TheNitromeFan: TheNorthernFan
  RandomRedditorWithNo: RandomReaderWithNo
  PsyNetMessage: PostNetMessage
  StreamerBot: SweeperBot
  guiActiveUnfocused: menuActiveUnopened
  externalToEVA: externalToPDF
  rawdownloadcloneembedreportprint: opensavecopypasteprint
  BuyableInstoreAndOnline: SoldIndoorsAndOutside
  attRot: topRow
  # In the vocabulary of GPT-3.5 and GPT-4.
  ForCanBeConverted: ForCanBeCounted
  PostalCodesNL: PhoneCodesUK
  useRalative: useRotation
  SmartyHeaderCode: SimpleFooterCode
