"""Splits a pasted command into words, as bash or cmd would. Nothing is run or looked up.

A reference to a variable comes out as `${NAME}`.
"""

import re

from redhanded.core.errors import UsageError

_BASH = re.compile(
    r"""(?P<joined>\\[ \t]*\n)
    |(?P<space>\s+|`[ \t]*\n)
    |\$'(?P<escaped>(?:[^'\\]|\\.)*+)'
    |'(?P<single>[^']*+)'
    |"(?P<double>(?:[^"\\]|\\.)*+)"
    |(?P<end>\||;|&&|[0-9]?>)
    |(?P<comment>(?<!\S)\#[^\n]*)
    |(?P<bare>\\.|\$\{[^}]*\}|\$\w+|[^'"])""",
    re.VERBOSE | re.DOTALL,
)
_IN_DOUBLE = re.compile(r'\\([$`"\\\n])|\$([A-Za-z_]\w*)|(\$\(|`|\$\{(?![A-Za-z_]\w*\}))', re.ASCII)
_ESCAPE = re.compile(
    r"\\(?:x([0-9a-fA-F]{1,2})|([0-7]{1,3})|u([0-9a-fA-F]{1,4})|U(00(?:0\w|10)[0-9a-fA-F]{4})|(.))",
    re.DOTALL,
)
_LETTERS = dict(zip("abefnrtv\\'\"?", "\a\b\x1b\f\n\r\t\v\\'\"?", strict=True))
_CMD = re.compile(r'(?:^|\s)\^"|\s\^[ \t]*\n|^curl\.exe\s+[^\']*$|\s"[\[{]+\s*""\w')
# Not percent-encoding, as in %C3%A9.
_CMD_VARIABLE = re.compile(r"%((?![0-9A-F]{2})[A-Z_][A-Z0-9_]+|[A-Z]+_[A-Z0-9_]+)%")
_CMD_PIECE = re.compile(r'(\\*)("{1,2})|(\s)|(\\+|.)', re.DOTALL)


def words_of(command: str) -> list[str]:
    """The words up to a pipe or a redirection."""
    text = re.sub(r"\r\n?", "\n", command).replace("\xa0", " ").lstrip("\ufeff")
    text = re.sub(r"(?m)^\s*```\w*\s*$", "", text).strip().removeprefix("$ ").strip()
    is_cmd = _CMD.search(text) or ("'" not in text and _CMD_VARIABLE.search(text))
    return _cmd_words(text) if is_cmd else _bash_words(text)


def _unclosed() -> UsageError:
    return UsageError("The curl command has a quote that is never closed. Paste all of it.")


def _computed() -> UsageError:
    return UsageError(
        "The curl command has a part that a shell would work out, such as $(...), and it is never "
        "run here. Put that value in an environment variable, and write $NAME in its place."
    )


def _bash_words(text: str) -> list[str]:
    words: list[list[str]] = [[]]
    place = 0
    while place < len(text):
        if not (match := _BASH.match(text, place)):
            raise _unclosed()
        kind, place = match.lastgroup or "", match.end()
        piece = match[kind]
        if kind == "end":
            if piece in (";", "&&") and re.match(r"\s*curl\b", text[place:]):
                raise UsageError("There are several curl commands. Paste only the chat request.")
            break
        if kind == "space":
            words.append([])
        elif kind == "single":
            words[-1].append(piece)
        elif kind == "escaped":
            words[-1].append(_unescaped(piece))
        elif kind == "bare" and piece.startswith("\\"):
            words[-1].append(piece[1:])
        elif kind in ("double", "bare"):
            if text.startswith("$(", match.start()):
                raise _computed()
            words[-1].append(_IN_DOUBLE.sub(_expanded, piece))
    return ["".join(word) for word in words if word]


def _expanded(match: re.Match[str]) -> str:
    if match[3]:
        raise _computed()
    return f"${{{match[2]}}}" if match[2] else match[1].replace("\n", "")


def _unescaped(text: str) -> str:
    def one(match: re.Match[str]) -> str:
        if match[1] or match[2]:
            byte = int(match[1], 16) if match[1] else int(match[2], 8) % 256
            return chr(byte if byte < 128 else 0xDC00 + byte)
        if code := match[3] or match[4]:
            return chr(int(code, 16)) if re.fullmatch("[0-9a-fA-F]+", code) else match[0]
        return _LETTERS.get(match[5], match[0])

    # Browsers write an emoji as a pair of \u, and some write UTF-8 byte by byte.
    paired = _ESCAPE.sub(one, text).encode("utf-16", "surrogatepass")
    whole = paired.decode("utf-16", "surrogatepass")
    return re.sub("[\udc80-\udcff]+", _bytes_as_text, whole)


def _bytes_as_text(match: re.Match[str]) -> str:
    raw = match[0].encode(errors="surrogateescape")
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("latin-1")


def _cmd_words(text: str) -> list[str]:
    doubled = '^"' in text  # a browser's form, in which every backslash is written twice
    text = _CMD_VARIABLE.sub(r"${\1}", text)
    text = re.sub(
        r'("(?:\\.|[^"\\])*+")|\^[ \t]*\n(\n?)|\^(.)',
        lambda match: match[1] or match[2] or match[3] or "",
        text,
        flags=re.DOTALL,
    )
    words: list[list[str]] = [[]]
    quoted = False
    for slashes, quotes, space, other in _CMD_PIECE.findall(text):
        if space and not quoted:
            words.append([])
        elif not quotes:
            if other in "|&>" and other and not quoted and not words[-1]:
                break
            words[-1].append(space or (other.replace("\\\\", "\\") if doubled else other))
        else:
            words[-1].append("\\" * (len(slashes) // 2) + '"' * (len(slashes) % 2))
            left = len(quotes) - len(slashes) % 2
            if left == 2 and quoted:
                words[-1].append('"')
            quoted ^= left == 1
    if quoted:
        raise _unclosed()
    return ["".join(word) for word in words if word]
