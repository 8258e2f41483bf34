"""The fuzzer's targets, on what once broke them and on seeded damage to their samples."""

import random

import pytest
from fuzzing import TARGETS, as_word, run

import jurigraph


@pytest.mark.parametrize("control", ["\x1b", "\x0c", "\uffff", "&#27;", "&#x0C;", "&#65535"])
def test_control_characters_in_a_page_are_passed_over(control, write):
    page = write("a.html", f"<ol><li>It is so {control}</li></ol>{control}<p>See {control} Case 26/62.</p>")
    assert [each["target"] for each in jurigraph.inspect(page, "decision")["citations"]] == ["61962CJ0026"]


def test_a_word_list_that_is_not_defined_gets_no_number(tmp_path):
    as_word(tmp_path, TARGETS["word"][1][0].replace(' w:abstractNumId="0"', "").replace('w:numId="1"', 'w:numId="0"'))
    assert jurigraph.inspect(tmp_path / "input.docx")["paragraphs"][0]["text"] == "Scope"


@pytest.mark.parametrize("target", TARGETS)
def test_damaged_input_is_read_or_refused_with_a_message(target, tmp_path):
    """Any other exception fails the test."""
    chance = random.Random(0)
    for _ in range(100):
        text = chance.choice(TARGETS[target][1])
        cut, other = chance.randrange(len(text)), chance.randrange(len(text))
        run(target, tmp_path, text[:cut] + text[other : other + 9] + text[cut + chance.randrange(9) :])
