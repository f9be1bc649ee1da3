"""Two small fitted models of English wording, which need no download. training/wording fits them.

`uses` reads how a reply holds a phrase: in its own voice, or denied, quoted or guessed. `intents`
reads what a clause does, such as declining, conceding or reporting a failure.
"""
