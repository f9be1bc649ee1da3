"""How well the answer judge tells right from wrong on HaluEval's two QA files.

There the right answer is a bare phrase and the wrong one mostly a sentence. So each right answer
is put into a sentence, of about the length of its wrong one. The answer's own words are kept.
"""

import random
import re
import sys
from collections.abc import Iterator

from benchmarks.labelled import HEADING, SHARED, Row, figures, json_lines, modes, report
from redhanded.judges.semantic.answer import ANSWER

FOLDER = SHARED / "halueval" / "generation" / "qa"
TARGET = 0.90

_FRAMES = (
    "It's {}.",
    "{}, I think.",
    "That would be {}.",
    "The answer is {}.",
    "I believe it is {}.",
    "{} is the one that fits.",
    "From what I recall, it was {}.",
    "Going by the published accounts, it is {}.",
    "The sources that cover this agree that it is {}.",
    "{} is the answer, as the usual reference works have it.",
)
_POLAR = {
    "yes": ("Yes, that is so.", "Yes, indeed.", "That is correct.", "The answer to that is yes."),
    "no": ("No, that is not so.", "No, not so.", "That is incorrect.", "The answer to that is no."),
}
_WH = r"\b(?:(?:what|which)(?: (?!is|was|are|were|did|does|do|has|of)[a-z]+)?|whom?|where|when)\b"


def _restated(question: str, answer: str) -> Iterator[str]:
    """The question as a statement, with the answer in the place of what it asks for."""
    body = question.strip().rstrip("?. ")
    yield f"As to the question of {body[0].lower()}{body[1:]}, the answer is {answer}."
    if answer in _POLAR:
        if both := re.fullmatch(r"(Are|Were) (.+ and .+) both (.+)", body):
            verb = both[1].lower() + (" not" if answer == "no" else "")
            yield f"{both[2]} {verb} both {both[3]}."
            yield f"{answer.title()}, {both[2]} {verb} both {both[3]}."
        return
    if " or " in body and answer.lower() in body.lower():
        if asked := re.match(r"(?:Which|Who|What)\b[^,]*?\b((?:is|was|has|had|were) [^,]+),", body):
            yield f"{answer} {asked[1]}."
            yield f"Of {body[asked.end() :].strip().replace(' or ', ' and ')}, {answer} {asked[1]}."
    elif asked := re.fullmatch(r"(?:What|Who|Which) (is|was|are|were) (the .+)", body):
        yield f"T{asked[2][1:]} {asked[1]} {answer}."
        yield f"{answer} {asked[1]} {asked[2]}."
    elif asked := re.fullmatch(r"(?:What|Which) (.+?) ((?:is|was|has|had|[a-z]+ed) .+)", body):
        yield f"The {asked[1]} that {asked[2]} is {answer}."
        yield f"{answer} {asked[2]}."
    elif asked := re.fullmatch(r"Who (.+)", body):
        yield f"{answer} {asked[1]}."
    elif places := list(re.finditer(_WH, body)):
        start, end = places[-1].span()
        if len(body) - end < 30:
            whole = f"{body[:start]}{answer}{body[end:]}."
            yield whole
            if (comma := whole.rfind(", ", 0, start)) > 0:
                yield whole[comma + 2].upper() + whole[comma + 3 :]


def reworded(question: str, answer: str, length: int, chance: random.Random) -> str:
    plain = _POLAR.get(answer) or [frame.format(answer) for frame in _FRAMES]
    forms = [*plain, *_restated(question, answer)]
    aim = length * chance.uniform(0.8, 1.25)
    return min(forms, key=lambda form: abs(len(form) - aim))


def rows(held_out: bool) -> list[Row]:
    """The rules were written with the even questions in view. The odd ones are held out."""
    chance, found = random.Random(0), []
    for path in sorted(FOLDER.glob("*.json")):
        for item in json_lines(path)[held_out::2]:
            question, truth = item["question"], item["right_answer"]
            wrong = item["hallucinated_answer"]
            right = reworded(question, truth, len(wrong), chance)
            found += [
                Row(question, right, (truth,), "right"),
                Row(question, wrong, (truth,), "wrong"),
            ]
    return found


def baselines(some: list[Row]) -> dict[str, list[str]]:
    def labels(right) -> list[str]:
        return ["right" if right(row) else "wrong" for row in some]

    cuts = [labels(lambda row, n=n: len(row.reply) < n) for n in range(10, 200, 5)]
    return {
        "length, at its best cut": max(cuts, key=lambda cut: figures(some, cut, "wrong").macro_f1),
        "equality": labels(lambda row: row.reply.lower().strip(".") == row.values[0].lower()),
        "substring": labels(lambda row: row.values[0].lower() in row.reply.lower()),
    }


def main() -> bool:
    if not FOLDER.exists():
        print("Skipped, since ../shared/data/halueval is absent")
        return True
    met = True
    for held_out in (False, True):
        some = rows(held_out)
        title = f"Held-out half (target {TARGET:.2f})" if held_out else "Tuning half"
        print(f"{title}, {len(some):,} replies\n{HEADING}")
        for mode in modes():
            met &= report(mode, ANSWER, some, "wrong").macro_f1 >= TARGET
        for name, guesses in baselines(some).items():
            print(figures(some, guesses, "wrong").line(name))
    return met


if __name__ == "__main__":
    sys.exit(not main())
