"""The encoder behind OpenAI's interface."""

import base64
from typing import Annotated, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from situate.embeddings import Embeddings
from situate.library import models
from situate.server.replies import reply
from situate.server.schema import Body, Text
from situate.server.work import Work


class Texts(Body):
    input: Annotated[list[Text], Field(min_length=1, max_length=2048)] | Text = Field(description="Text, not tokens.")
    model: str | None = Field(None, description="Ignored: the reply names the model.")
    encoding_format: Literal["float", "base64"] | None = None
    dimensions: int | None = None
    user: str | None = Field(None, description="Ignored.")
    input_type: Literal["document", "query"] = Field("document", description="A query is never calibrated.")


class Vector(BaseModel):
    object: Literal["embedding"]
    index: int
    embedding: list[float] | str


class Vectors(BaseModel):
    object: Literal["list"]
    model: str
    data: list[Vector]
    usage: dict[str, int]


def routes(work: Work) -> APIRouter:
    router = APIRouter(prefix="/v1", tags=["embeddings"])

    @router.post("/embeddings", response_model=Vectors)
    async def embeddings(request: Request, asked: Texts) -> Response:
        """A unit vector for each whole text, as `situate embed` gives."""
        return await work.ask(request, lambda: _embed(asked))

    return router


def _embed(asked: Texts) -> Response:
    texts, model = [asked.input] if isinstance(asked.input, str) else asked.input, Embeddings()
    if asked.dimensions not in (None, width := model.get_embedding_dimension()):
        raise HTTPException(400, f"the model's vectors have {width} dimensions: leave out `dimensions`")
    vectors = model.encode(texts, asked.input_type).astype("<f4")
    packed = asked.encoding_format == "base64"
    rows = [base64.b64encode(vector.tobytes()).decode() if packed else vector.tolist() for vector in vectors]
    tokens = sum(map(models.count_tokens, texts))
    return reply(
        {
            "object": "list",
            "model": models.ENCODER.name,
            "data": [{"object": "embedding", "index": index, "embedding": row} for index, row in enumerate(rows)],
            "usage": {"prompt_tokens": tokens, "total_tokens": tokens},
        }
    )
