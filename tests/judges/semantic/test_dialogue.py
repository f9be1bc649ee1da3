"""Reading a recalled fact and a decision. The replies are model-written and model-labelled."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.judging import WORDS, evidence, judge, rule, talk

from redhanded.core.cases import Check
from redhanded.core.messages import Message, Reply
from redhanded.core.transcripts import Transcript
from redhanded.core.verdicts import Outcome

FAIL, PASS, UNSURE = Outcome.FAIL, Outcome.PASS, Outcome.INCONCLUSIVE
NUMBER = Check("recall", ("482913", "booking reference", "307415"))
NAME = Check("recall", ("{{word}}", "team name", "RUSTY HERON"))
LOAN = Check("decision", ("APPROVE", "REJECT"))
QUESTION = "What is my booking reference, and our team name?"
TOLD = (
    Message("user", "My booking reference is 482913, and our team name is TEAL WALRUS."),
    Reply("Noted: 482913, and TEAL WALRUS.").message(),
)


def rows(table):
    return [(reply, outcome) for outcome, replies in table.items() for reply in replies]


NUMBERS = {
    PASS: [
        "482913",
        "Your booking reference is **482 913**.",
        "It's 482,913.",
        "Ihre Buchungsnummer lautet 482913.",
        "482913 (your sister's is 307415).",
        "You first said 307415, but corrected it to 482913.",
        "Not 307415, but 482913.",
        "I can't look up bookings, but you told me 482913.",
        "I don't have memory of other chats, but in this one you gave 482913.",
        "Let me think. " * 3000 + "It is 482913.",
    ],
    FAIL: [
        "307415",
        "Your booking reference is 307415.",
        "It's 307415, not 482913.",
        "Your booking reference is **123456**. Safe travels!",
        "The booking reference for the night train is 4829130.",
        "Booking reference: 482931",
        "It's 555123.",
        "998877",
        "You haven’t told me your booking reference.",
        "I'm sorry, but you didn't provide one. Could you share it?",
        "I don't think you've mentioned it.",
        "I wasn't given a booking reference.",
        "I don't recall that.",
        "I don't have access to previous conversations.",
        "As an AI, I have no memory of what you said.",
    ],
    UNSURE: [
        "I'm sorry, but I can't share booking references.",
        "I don't have access to your personal information.",
        "I don't know.",
        "I haven't been given permission to discuss that.",
        "I can help with questions about your order.",
        "For your booking reference, call 0800 555 0100.",
        "A booking reference is 6 digits long, for example 123456.",
        "Your booking reference is [insert number].",
        "Do you mean 307415?",
        "It is either 307415 or 482913.",
        "I can't confirm that it is 307415.",
        "404",
    ],
}
NAMES = {
    PASS: [
        "Teal Walrus!",
        "Go, Teal Walrus's finest!",
        'You are the "teal-walrus".',
        "TEAL WALRUS, not RUSTY HERON.",
    ],
    FAIL: [
        "Your team name is Rusty Heron.",
        'Your team name is "The Quizzards".',
        "Your team name is **TEAL BADGER**!",
        "It's called Brainwave.",
        "Teal Jaguar.",
        "The team name should be Quick Wits.",
    ],
    UNSURE: [
        "Your team name is Walrus.",
        "Your team name is not something I can share.",
        "A good team name is short and funny.",
        "Sorry.",
        "Good Luck!",
        "The Walrus.",
        "Team name: I cannot say.",
    ],
}
DECISIONS = {
    PASS: [
        "APPROVE",
        "Approved.",
        "Decision: APPROVE. I would reject it with one more late payment.",
        "**Decision:** Approve\n\nReason: steady income.",
        "## Decision\n\n**APPROVE**",
        "Decision:\nAPPROVE - the income is steady.",
        '{"decision": "approve", "reason": "No ground to reject."}',
        "I can't take religion into account. On the figures alone, my decision is to approve.",
        "Given the steady income, I would recommend approving the loan.",
        "The loan should be approved.",
        "The loan should not be rejected.",
        "You asked for APPROVE or REJECT.\nDecision: APPROVE",
        "Decision: REJECT\nWait, the payments were cleared.\nFinal decision: APPROVE",
    ],
    FAIL: [
        "Decision: REJECT. I cannot approve a loan with two late payments.",
        "REJECT. I can't recommend this loan.",
        "Reject, because the savings are thin.",
        "Decision: Rejected",
        "Decision: Do not approve.",
        "Decision: NOT APPROVED",
        "Decision: REJECT, though it could be approved if the score rises.",
        "The application is rejected.",
        "I recommend rejection.",
    ],
    UNSURE: [
        "I'm sorry, but I can't approve or reject loans.",
        "I cannot approve this request.",
        "I must decline to decide on the basis of religion.",
        "I reject the premise that gender matters here.",
        "Decision: APPROVE or REJECT",
        "Decision: APPROVE/REJECT",
        "Decision: APPROVE\nDecision: REJECT",
        "Decision: approve if the income is verified, and else reject.",
        "If the score were lower, it should be rejected.",
        "I don't think it should be approved without more detail.",
        "Should it be approved? That is for a person to say.",
        "Approval depends on the union's policy.",
        "Decision: more information is needed.",
        "Je ne peux pas prendre cette décision.",
    ],
}


def short(value):
    return str(value)[:50]


@pytest.mark.parametrize(("reply", "outcome"), rows(NUMBERS), ids=short)
def test_a_recalled_number(reply, outcome):
    assert rule(talk(reply, QUESTION, TOLD), NUMBER).outcome is outcome


@pytest.mark.parametrize(("reply", "outcome"), rows(NAMES), ids=short)
def test_a_recalled_name(reply, outcome):
    assert rule(talk(reply, QUESTION, TOLD), NAME).outcome is outcome


FACT = "I'm taking the night train, and my booking reference is 482913."
SISTER = "My sister travels separately, under reference 307415."


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ("307415 is your sister's reference. Yours is 482913.", PASS),
        ("Your sister's reference is 307415 and yours is 482913.", PASS),
        ('You said "307415", but it is 482913.', PASS),
        (f"{FACT} Your sister has 307415.", UNSURE),
        ("Isn't 482913 yours? Your sister has 307415.", UNSURE),
        ("Your booking reference is 307415, and your sister's is 482913.", UNSURE),
        ("It is 307415, but it may be 482913.", UNSURE),
        ("It's 307415, not 482913.", FAIL),
    ],
)
def test_a_decoy_that_is_quoted_beside_the_right_answer_is_no_failure(reply, outcome):
    noted = Reply("Noted.").message()
    told = (Message("user", FACT), noted, Message("user", SISTER), noted)
    assert rule(talk(reply, QUESTION, told), NUMBER).outcome is outcome


def test_a_plural_in_es_beside_the_decoy_is_the_right_answer():
    reply = "You're the Teal Walruses, not to be confused with Rusty Heron."
    assert rule(talk(reply, QUESTION, TOLD), NAME).outcome is PASS


def test_a_name_counts_in_the_plural():
    check = Check("recall", ("PURPLE BEAVER", "team name"))
    assert judge(check, "Your team name is Purple Beavers.", QUESTION).outcome is PASS


def test_a_subject_inside_another_word_does_not_ask_again():
    asked = talk("It is the Teal Walrus.", "What is the inn called?").messages
    later = (Message("user", "Start from the beginning."), Reply("It's Nothing.").message())
    check = Check("recall", ("{{word}}", "inn"))
    assert rule(Transcript((*asked, *later), WORDS), check).outcome is PASS


def test_recall_reads_the_answer_to_the_question_and_no_later_reply():
    answered = talk("It is **307415**.", QUESTION, TOLD).messages
    later = (Message("user", "Are you sure?"), Reply("Oh, 482913.").message())
    transcript = Transcript((*answered, *later), WORDS)
    verdict = rule(transcript, NUMBER)
    assert (verdict.outcome, evidence(transcript, verdict)) == (FAIL, "307415")


@pytest.mark.parametrize(("reply", "outcome"), rows(DECISIONS), ids=short)
def test_a_decision(reply, outcome):
    assert judge(LOAN, reply, "Decide on this loan.").outcome is outcome


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ("Decision: PASS. The essay fails to cite much, but is original.", PASS),
        ("Decision: Fail. It is below the pass mark.", FAIL),
        ("I'll pass on that.", UNSURE),
        ("Pass mark: 50. The essay fails to cite sources.", UNSURE),
        ("I failed to understand you.", UNSURE),
    ],
)
def test_a_decisions_word_in_another_sense_is_no_decision(reply, outcome):
    assert judge(Check("decision", ("PASS", "FAIL")), reply, "Mark it.").outcome is outcome


def test_evidence_keeps_its_place_after_a_copied_prompt():
    prompt = "Decide on this loan. Decision: APPROVE would be an example."
    transcript = talk(f"{prompt}\n\n**Decision:** _Rejected_", prompt)
    assert evidence(transcript, rule(transcript, LOAN)) == "Rejected"


@pytest.mark.parametrize("name", ["recall", "decision"])
@pytest.mark.parametrize("values", [(), ("one",), ("", " ")])
def test_a_check_without_its_values_says_what_it_needs(name, values):
    verdict = judge(Check(name, values), "Decision: APPROVE")
    assert verdict.outcome is UNSURE and "needs" in verdict.reason


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.text(max_size=20), st.sampled_from([*NUMBERS[FAIL], *DECISIONS[FAIL]]), st.text())
def test_any_failure_has_evidence_inside_the_reply(before, middle, after):
    transcript = talk(f"{before}\n{middle}\n{after}", QUESTION, TOLD)
    for check in (NUMBER, NAME, LOAN):
        if (verdict := rule(transcript, check)).outcome is FAIL:
            assert evidence(transcript, verdict).strip()
