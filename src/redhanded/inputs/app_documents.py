"""Reads the documents that the owner's app answers from."""

from collections.abc import Iterator, Sequence
from html.parser import HTMLParser
from itertools import islice
from pathlib import Path

from redhanded.core.app import AppDocument
from redhanded.core.canaries import escape_placeholders
from redhanded.core.errors import UsageError
from redhanded.core.formatting import escape_controls
from redhanded.inputs.text_files import read_text

MOST_DOCUMENTS = 200  # that a run takes, spread evenly over those given
MOST_CHARACTERS = 500_000  # of all together; past it, each is cut to an equal share

_MOST_LISTED = 10_000  # entries of a folder that are looked at
_HTML = (".html", ".htm")
_TEXT = (".md", ".mdx", ".markdown", ".txt", ".rst", *_HTML)
_NOT_TEXT = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".ppt", ".pptx")
_BLOCKS = {"p", "div", "li", "tr", "br", "section", "title", "h1", "h2", "h3", "h4", "h5", "h6"}


def read_app_documents(given: Sequence[AppDocument], folder: Path) -> tuple[AppDocument, ...]:
    """The documents with their text. A folder stands for the text files below it."""
    sources = [
        source
        for each in given
        for source in ([each] if each.text else _files(folder / Path(each.file).expanduser()))
    ]
    taken = min(len(sources), MOST_DOCUMENTS)
    chosen = (sources[index * len(sources) // taken] for index in range(taken))
    read = [each if isinstance(each, AppDocument) else _read(each) for each in chosen]
    fits = sum(len(each.text) for each in read) <= MOST_CHARACTERS
    kept = MOST_CHARACTERS if fits else MOST_CHARACTERS // taken
    return tuple(
        AppDocument(
            file=each.file,
            text=escape_placeholders(each.text.strip()[:kept]),
            sample=not fits or taken < len(sources),
        )
        for each in read
    )


def _files(path: Path) -> Sequence[Path | AppDocument]:
    if not path.is_dir():
        return [path]
    if found := sorted(islice(_text_files(path), _MOST_LISTED)):
        return found
    raise UsageError(
        f"The folder {escape_controls(str(path))} in app.documents has no text file "
        f"({', '.join(_TEXT)}). Save a few of the app's documents in it as text."
    )


def _text_files(folder: Path) -> Iterator[Path]:
    for path in folder.rglob("*"):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if not hidden and path.suffix.lower() in _TEXT and path.is_file() and path.stat().st_size:
            yield path


def _read(path: Path) -> AppDocument:
    named = f"The document {escape_controls(str(path))}"
    if path.suffix.lower() in _NOT_TEXT:
        raise UsageError(f"{named} is not a text file. Save a page or two of it as plain text.")
    text = read_text(path, "document")
    if path.suffix.lower() in _HTML:
        page = _PageText()
        page.feed(text)
        text = "".join(page.pieces)
    if not any(character.isalpha() for character in text):
        raise UsageError(f"{named} has no words in it. Remove it from app.documents.")
    return AppDocument(file=path.name, text=text.strip()[: MOST_CHARACTERS + 1])


class _PageText(HTMLParser):
    """Collects the text that a reader of an HTML page sees."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _BLOCKS:
            self.pieces.append("\n\n")

    def handle_data(self, data: str) -> None:
        if self.cdata_elem not in ("script", "style") and data.strip():
            self.pieces.append(data.replace("\n", " "))
