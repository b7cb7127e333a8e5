"""What clients send and get. An unknown field is refused, so that a mistyped option is never ignored."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, JsonValue

from situate.display.wording import PLACES
from situate.records import Answer, Changes, Entry, Gap, Hit, Page, Skip, storable
from situate.server.work import Task

Text = Annotated[str, AfterValidator(storable)]
Name = Annotated[str, Field(min_length=1, max_length=4096), AfterValidator(storable)]
Names = Annotated[list[Name], Field(max_length=1000)]
Count = Annotated[int, Field(ge=1, le=1000)]
Format = Literal["csv", "xlsx"]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Scoped(Body):
    paths: Names | Name = Field([], description="Files or folders that are in the library. Nothing is added.")
    doc: Name | None = Field(None, description="One document, by its id or path.")
    where: Names | Name | dict[Name, Name | int] = Field([], examples=[["year>=2020", "type=pdf"]])
    until: Name | None = Field(None, description=f"Read no further than {PLACES}.")


class Search(Scoped):
    question: Text = Field(examples=["How many patients were randomised?"])
    k: Count = 10
    each: bool = Field(False, description="The k best of every document in scope.")
    fast: bool = Field(False, description="Skip the reranker.")
    documents: bool = Field(False, description="Rank whole documents, and give the best quote of each.")
    explain: bool = False


class Answering(Scoped):
    """An option that is left out keeps the library's default."""

    k: Count | None = Field(None, description="Citations, at most.")
    choices: Names | None = Field(None, description="The answer is one of these, or none.")
    today: date | None = Field(None, description='The day that "last month" counts from.')
    passages: Annotated[int, Field(ge=1, le=100)] | None = Field(None, description="How many to read.")
    threshold: Annotated[float, Field(ge=0, le=1)] | None = Field(None, description="Decline below this confidence.")
    assume: Names | None = Field(None, description="Options from an answer's `details.assume`. They are remembered.")
    llm: Annotated[bool, Field(strict=True)] | None = Field(None, description="If false, the built-in reader answers.")

    def options(self) -> dict[str, Any]:
        names = {"k", "choices", "today", "passages", "threshold", "program", "assume", "history", "llm"}
        return self.model_dump(include=names, exclude_none=True)


class Ask(Answering):
    question: Text = Field(examples=["How many patients were randomised?"])
    each: bool = Field(False, description="An answer for every document in scope.")
    program: Annotated[Text, Field(max_length=10_000)] | None = Field(None, description="Run this program again.")
    history: list[Text] = Field(
        [], max_length=100, description="The earlier questions of a conversation, oldest first."
    )


class Table(Answering):
    questions: list[Text] = Field(min_length=1, max_length=100)
    format: Literal["json"] | Format = "json"


class Cell(Body):
    doc: Name
    question: Text
    answer: Answer


class Sheet(Body):
    cells: list[Cell]
    format: Format = "csv"


class NewText(Body):
    id: Name = Field(description="A text with this id is replaced.")
    text: str
    metadata: dict[str, JsonValue] = {}


class Upload(BaseModel):
    folders: bool = Field(False, description="Keep the folders in each file's name, as a ledger's includes need.")
    replace: bool = Field(False, description="A file takes the place of the upload of its name.")
    wait: bool = Field(
        True, description="If false, reply once the files are saved: `/api/shelf` lists them as waiting."
    )


class Bookmark(Body):
    doc: Name
    place: Name | None = Field(description=f"{PLACES}; `next` moves it on by a chapter; null clears it.")


class DocumentHits(BaseModel):
    doc: str
    hits: list[Hit]
    warnings: list[str] = []


class Found(BaseModel):
    hits: list[Hit]
    warnings: list[str] = Field([], description="With `each`, they are on the `results`.")
    results: list[DocumentHits] = Field([], description="With `each`: every document in scope, with its own hits.")


class Answers(BaseModel):
    results: list[Answer]


class Cells(BaseModel):
    cells: list[Cell]


class Documents(BaseModel):
    documents: list[Entry]


@dataclass(frozen=True)
class Shelved(Entry):
    name: Annotated[str, Field(description="Its id, or its file's name with the folders that set it apart.")]
    version: Annotated[str, Field(description="Changes with its text.")]
    part_of: Annotated[str | None, Field(description="The ledger that includes it.")]
    readable: Annotated[int, Field(description="Characters before the bookmark.")]
    read: Annotated[str | None, Field(description="The bookmark in words.")]


class Shelf(BaseModel):
    state: str = Field(description="Send it as `since`.")
    documents: list[Shelved] | None = Field(description="Null if nothing has changed `since`.")
    waiting: list[str]
    failed: list[Skip]


@dataclass(frozen=True, kw_only=True)
class Added(Changes):
    docs: Annotated[list[str], Field(description="The text's id, or the path under which each file was saved.")]


class Removed(BaseModel):
    removed: int


class Progress(BaseModel):
    tasks: list[Task]


class Span(BaseModel):
    start: int
    end: int


class Heading(Span):
    path: list[str]


class Place(BaseModel):
    path: list[str] = Field(description="A section's title, after those above it.")
    place: str = Field(description="Its end, as a bookmark that names no other section.")


class Places(BaseModel):
    places: list[Place]


class Shown(Span):
    doc: str
    title: str
    type: str
    text: str = Field(description="From `start` to `end`, and never past the bookmark.")
    characters: int
    readable: int = Field(description="Characters before the bookmark.")
    bookmark: str | None
    pages: list[Page]
    pictures: int = Field(description="Pages from 1 to this one can be had as PNG.")
    headings: list[Heading]
    gaps: list[Gap]


class Mark(BaseModel):
    """A rectangle, in fractions of the page from its top left corner."""

    page: int
    left: float
    top: float
    width: float
    height: float


class Marks(BaseModel):
    marks: list[Mark]


class Word(Mark, Span):
    pass


class Words(BaseModel):
    words: list[Word]


class Fault(BaseModel):
    message: str = Field(description="One line: the cause and the cure.")


class Refusal(BaseModel):
    error: Fault
