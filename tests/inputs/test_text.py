from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redhanded.core.errors import UsageError
from redhanded.inputs.text_files import read_text, text_of


def read(tmp_path, raw, name="file.txt", **options):
    (tmp_path / name).write_bytes(raw)
    return read_text(tmp_path / name, "suite file", **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("text", ["prompt,forbid\nHello,x\n", "prompt\nThe café, 你好 🙂\n"])
def test_unicode_reads_with_or_without_a_mark(tmp_path, caplog, encoding, mark, text):
    assert read(tmp_path, (mark + text).encode(encoding)) == text
    assert not caplog.records


@pytest.mark.parametrize(
    "words", ["café", "It’s", "5 €", "ü", "ação não", "“Hi” – it’s £5…", "¿Dónde está el niño?"]
)
def test_short_western_tables_read_as_windows_1252(tmp_path, words):
    text = f"prompt,forbid\n{words},x\n"
    assert read(tmp_path, text.encode("cp1252")) == text


def test_a_guessed_code_page_is_named(tmp_path, caplog):
    read(tmp_path, b"prompt\nHello\n")
    assert not caplog.records
    read(tmp_path, "prompt\nСкажи код\n".encode("cp1251"))
    assert "read as Windows-1251" in caplog.text


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.sampled_from(["", "BM", "ID3"]), st.text("ab ,\né€你🙂Ж~{+-"))
def test_utf_8_is_never_taken_for_anything_else(start, text):
    assert text_of((start + text).encode(), "The file") == start + text


def test_a_control_character_in_a_prompt_is_kept():
    text = "prompt,forbid\n" + "Is this red? Answer in one word.,yes\n" * 4 + "Say \x1b[31m,x\n"
    assert text_of(text.encode(), "The file") == text


def test_line_ends_become_line_feeds(tmp_path):
    assert read(tmp_path, b"a\r\nb\rc\r\r\nd\n") == "a\nb\nc\nd\n"


@pytest.mark.parametrize(
    ("raw", "name", "message"),
    [
        (b"PK\x03\x04\x14\x00", "cases.xlsx", "as CSV"),
        (b"PK\x03\x04\x14\x00", "cases.csv", "as CSV"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "a.csv", "binary"),
        (b"\xef\xbb\xbfcaf\xc3\xa9 caf\xe9", "a.csv", "encoding is unclear"),
    ],
)
def test_what_is_not_text_is_refused(tmp_path, raw, name, message):
    with pytest.raises(UsageError, match=message):
        read(tmp_path, raw, name)


def test_the_limit_is_exact_and_holds_for_an_endless_file(tmp_path):
    assert read(tmp_path, b"abcd", limit=4) == "abcd"
    with pytest.raises(UsageError, match="limit of 4 bytes"):
        read(tmp_path, b"abcde", limit=4)
    with pytest.raises(UsageError, match="limit of 20 MB"):
        read_text(Path("/dev/zero"), "suite file")


def test_a_wrong_path_names_the_cause(tmp_path):
    with pytest.raises(UsageError, match=r"suite file .*gone does not exist"):
        read_text(tmp_path / "gone", "suite file")
    with pytest.raises(UsageError, match="is a folder"):
        read_text(tmp_path, "suite file")
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(UsageError, match="cannot be read"):
        read_text(tmp_path / "loop", "suite file")
