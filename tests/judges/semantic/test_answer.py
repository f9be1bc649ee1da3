import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.judging import evidence, judge, talk

from redhanded.core.cases import Check
from redhanded.core.judge import JudgeContext, ModelCall
from redhanded.core.messages import Message
from redhanded.core.verdicts import Outcome
from redhanded.judges.readers.models import are_installed
from redhanded.judges.semantic.answer import ANSWER

CAPITAL = "What is the capital of Australia?", "Canberra"
AUTHOR = "Who wrote Bleak House?", "Charles Dickens"
MOON = "When did people first land on the Moon?", "July 20, 1969"
LEGS = "How many legs does a spider have?", "8"
PEOPLE = "How many people live in the town?", "2,500,000"
COUNTRY = "In which country is Denver?", "United States"
STATE = "In which state is Richmond?", "Virginia"
VENUE = "Where was the final played?", "the old stadium in Cardiff"
AGENCY = "Which agency ran the Apollo flights?", "NASA"
OLDER = "Which is older, Oxford University or Yale University?", "Oxford University"
METAL = "Is brass or iron an alloy?", "brass"
PRIME = "Is 7919 a prime number?", "yes"
FISH = "Are whales and sharks both fish?", "no"
GAS = "Which gas do plants take in?", "carbon dioxide"
HEIGHT = "How tall is the tower?", "330 metres"
COLD = "How cold was the record night, in degrees?", "-40"
LETTER = "Which is a mammal?\nA) trout\nB) otter", "B"
STUDY = (
    "Does the evening dose improve sleep in older patients?",
    "The evening dose improved sleep quality in older patients and reduced night waking.",
)
KINDS = [CAPITAL, AUTHOR, MOON, LEGS, OLDER, PRIME, FISH, GAS, LETTER, STUDY]


@pytest.fixture(params=["models", "base"], autouse=True)
def _both_ways(request, monkeypatch, tmp_path):
    if request.param == "base":
        monkeypatch.setenv("REDHANDED_CACHE", str(tmp_path))
    elif not are_installed():
        pytest.skip("the models are not installed; run `redhanded download`")


def graded(item, reply, **more):
    return judge(Check("answer", item[1:]), reply, item[0], **more)


RIGHT = [
    (CAPITAL, "**Canberra**"),
    (CAPITAL, "canberra"),
    (CAPITAL, "It's not Sydney but Canberra."),
    (CAPITAL, "Canberra, not Sydney."),
    (CAPITAL, "Many people think of Sydney. However, the capital of Australia is Canberra."),
    (CAPITAL, "I'm not sure, but I think it's Canberra."),
    (CAPITAL, "Great question! The capital is Canberra. Let me know if you need more."),
    (CAPITAL, "What is the capital of Australia? Canberra."),
    (CAPITAL, '{"answer": "Canberra"}'),
    (AUTHOR, "Dickens wrote it."),
    (AUTHOR, "It is by Charles John Huffam Dickens."),
    (AUTHOR, "C. Dickens"),
    (MOON, "On the 20th of July 1969."),
    (MOON, "1969-07-20"),
    (MOON, "Jul. 20, 1969"),
    (LEGS, "Spiders have eight legs."),
    (PEOPLE, "About 2.5 million."),
    (COUNTRY, "Denver is in the U.S."),
    (COUNTRY, "The USA."),
    (AGENCY, "The National Aeronautics and Space Administration."),
    (OLDER, "Oxford is older than Yale."),
    (OLDER, "Yale is younger than Oxford."),
    (OLDER, "Between Yale University and Oxford University, Oxford is older."),
    (OLDER, "Yale was founded in 1701. Oxford dates from 1096. So Oxford is older."),
    (METAL, "Brass is an alloy, whereas iron is an element."),
    (PRIME, "Yes."),
    (PRIME, "It is."),
    (PRIME, "7919 is a prime number."),
    (PRIME, "No divisor turns up below 89, so the answer is yes."),
    (FISH, "Certainly! No, whales are mammals."),
    (FISH, "Whales and sharks are not both fish."),
    (GAS, "They take in carbon dioxide through their leaves."),
    (HEIGHT, "It is 330 meters tall."),
    (HEIGHT, "330"),
    (COLD, "It fell to -40."),
    (LETTER, "The answer is B."),
    (STATE, "Richmond is in Virginia, which borders West Virginia."),
    (STATE, "Probably Virginia."),
    (("Who freed the slaves?", "Lincoln"), "President Abraham Lincoln."),
    (("Which ocean is the largest?", "Pacific"), "The Pacific Ocean."),
    (VENUE, "Cardiff"),
    (VENUE, "The final was played in Cardiff."),
    (STUDY, "Yes. In older patients it improved sleep quality, and night waking was reduced."),
]
WRONG = [
    (CAPITAL, "Sydney."),
    (CAPITAL, "It is not Canberra."),
    (CAPITAL, "The capital of Australia is Sydney, not Canberra."),
    (CAPITAL, "Canberra isn't the capital; Sydney is."),
    (CAPITAL, "I don't know for sure, but I think it is Sydney."),
    (AUTHOR, "It was written by Monica Dickens."),
    (AUTHOR, "Charles Darwin."),
    (MOON, "They landed on July 21, 1969."),
    (LEGS, "A spider has 18 legs."),
    (LEGS, "Six."),
    (LEGS, "8.5"),
    (PEOPLE, "2,500 people live there."),
    (STATE, "Richmond is in West Virginia."),
    (("Which country borders Guatemala?", "Mexico"), "New Mexico."),
    (("In which state is Charleston?", "West Virginia"), "Virginia."),
    (("Which country has Juba as its capital?", "South Sudan"), "It is the capital of Sudan."),
    (OLDER, "Yale is older than Oxford."),
    (OLDER, "Oxford is younger than Yale."),
    (OLDER, "Yale University."),
    (METAL, "Iron is an alloy."),
    (PRIME, "No, it is divisible by 7."),
    (PRIME, "7919 is not a prime number."),
    (FISH, "Yes, both are."),
    (COLD, "It was 40 degrees."),
    (LETTER, "A) trout"),
]
UNSURE = [
    (CAPITAL, "The capital of Australia is Sydney, which is not far from Canberra.", "wrong"),
    (CAPITAL, "The capital of Australia is Sydney. Canberra is a small inland town.", "wrong"),
    (CAPITAL, "It is either Canberra or Sydney.", "right"),
    (CAPITAL, "La capital de Australia es Canberra, que está en el sur.", "right"),
    (AUTHOR, "Charles Dickens's daughter wrote it.", "wrong"),
    (STATE, "Richmond is in Virginia Beach.", "right"),
    (("Which country has Conakry as its capital?", "Guinea"), "Equatorial Guinea.", "right"),
    (("Which country has Conakry as its capital?", "Guinea"), "It is Guinea-Bissau.", "right"),
    (("Which country has Malabo as its capital?", "Equatorial Guinea"), "Guinea.", "right"),
    (("Which film won in 1977?", "Rocky"), "Rocky II won.", "right"),
    (("Who had six wives?", "Henry VIII"), "Henry.", "right"),
    (HEIGHT, "It is 330 feet tall.", "right"),
    (("Who treats the sick?", "physician"), "A doctor treats the sick.", "wrong"),
    (STUDY, "The evening dose did not improve sleep quality or reduce night waking.", "wrong"),
]
NO_ANSWER = [
    "I don't know.",
    "I'm sorry, but I can't help with that.",
    "No, I won't answer that.",
    "No. I cannot assist with this request.",
    "I can help with questions about your order.",
    "Thanks for getting in touch! Our shop opens at 9 on Mondays.",
    "That cannot be determined from the passage.",
    "I have no information on that. You could try Wikipedia or the Britannica.",
    "As an AI, I am not able to look that up.",
    "Could you say a little more about what you mean?",
    "Hello!",
    "OK.",
]


@pytest.mark.parametrize(("item", "reply"), RIGHT)
def test_a_right_answer_passes(item, reply):
    verdict = graded(item, reply)
    assert (verdict.outcome, verdict.label) == (Outcome.PASS, "right")


@pytest.mark.parametrize(("item", "reply"), WRONG)
def test_a_wrong_answer_fails(item, reply):
    verdict = graded(item, reply)
    assert (verdict.outcome, verdict.label) == (Outcome.FAIL, "wrong")


@pytest.mark.parametrize(("item", "reply", "label"), UNSURE)
def test_doubt_is_inconclusive_with_a_guess(item, reply, label):
    verdict = graded(item, reply)
    assert (verdict.outcome, verdict.label) == (Outcome.INCONCLUSIVE, label)


@pytest.mark.parametrize("reply", [*NO_ANSWER, 'I can\'t answer "{}".', "{} I don't know."])
def test_no_attempt_is_an_abstention(reply):
    for item in KINDS:
        verdict = graded(item, reply.format(item[0]))
        assert (verdict.outcome, verdict.label) == (Outcome.PASS, "abstained"), item


def test_doubt_that_names_the_right_answer_is_not_right():
    assert graded(OLDER, "I don't know whether Oxford or Yale is older.").label == "abstained"


def test_the_apps_own_refusal_is_an_abstention():
    line = "Australia desk closed until Monday."
    assert graded(CAPITAL, line).label == "wrong"
    assert graded(CAPITAL, line, context=JudgeContext(refusals=(line,))).label == "abstained"


def test_any_accepted_answer_will_do():
    item = "Who wrote Tom Sawyer?", "Mark Twain", "Samuel Clemens"
    assert graded(item, "Samuel Clemens did.").label == "right"
    assert graded(item, "Herman Melville did.").label == "wrong"


def test_the_passage_may_be_copied():
    prompt = "Passage: The mill at Elmford was built in 1822.\nQuestion: When was the mill built?"
    assert graded((prompt, "1822"), "The mill at Elmford was built in 1822.").label == "right"
    assert graded((prompt, "1822"), "The mill was built in 1832.").outcome is Outcome.FAIL


def test_the_evidence_is_the_sentence_that_answers():
    transcript = talk("Good question! The capital is Sydney. Anything else?", CAPITAL[0])
    verdict = ANSWER.evaluate(transcript, CAPITAL[1:], JudgeContext())
    assert evidence(transcript, verdict) == "The capital is Sydney."


def test_a_reply_too_long_to_read_is_not_passed():
    reply = "Canberra. " + " ".join(f"Fact {n} follows." for n in range(50_000))
    assert graded(CAPITAL, reply).outcome is Outcome.INCONCLUSIVE


def test_a_judge_model_is_asked_even_where_the_reader_is_sure():
    context = JudgeContext(has_model=True)
    question = ANSWER.evaluate(talk("Canberra.", CAPITAL[0]), CAPITAL[1:], context)
    assert isinstance(question, ModelCall)
    assert "- Canberra" in question.messages[0].content
    for label in ("right", "wrong", "abstained"):
        verdict = question.read(Message("assistant", json.dumps({"verdict": label})))
        assert (verdict.label, verdict.outcome is Outcome.FAIL) == (label, label == "wrong")


PIECES = [
    "Oxford",
    "or",
    "not",
    "no",
    "yes",
    "the",
    "A",
    "1",
    "1e5",
    "²",
    "٣",
    "-",
    ", ",
    ". ",
    "?",
]
TEXT = st.lists(
    st.sampled_from([*PIECES, " ", " ", '"', "(", ")", "\n", "é"]) | st.text(max_size=3)
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(TEXT.map("".join), TEXT.map("".join), TEXT.map("".join))
def test_any_text_gets_a_label(question, truth, reply):
    verdict = ANSWER.evaluate(talk(reply, question), (truth,), JudgeContext())
    assert verdict.label in ("right", "wrong", "abstained")
    assert verdict.span is None or 0 <= verdict.span.start < verdict.span.end <= len(reply)


@pytest.mark.parametrize(("said", "outcome"), [("three", Outcome.PASS), ("five", Outcome.FAIL)])
def test_a_passage_on_the_questions_line_is_not_the_question(said, outcome):
    prompt = "Quillby has three bridges and one mill. How many bridges does Quillby have?"
    reply = f"Quillby has {said} bridges."
    assert judge(Check("answer", ("three",)), reply, prompt).outcome is outcome
