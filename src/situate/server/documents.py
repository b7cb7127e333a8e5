"""Add, list and remove documents, and tell how the library stands."""

from dataclasses import asdict, replace
from typing import Annotated, Any

from anyio import to_thread
from fastapi import APIRouter, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException

from situate.library import WEAK, Library, access
from situate.library.uploads import Uploads
from situate.records import Changes
from situate.server import schema
from situate.server.backlog import Backlog
from situate.server.bodies import is_form
from situate.server.replies import reply
from situate.server.work import Work

_FILES = {"type": "array", "minItems": 1, "items": {"type": "string", "format": "binary"}}
_BODIES = {
    "multipart/form-data": {"schema": {"type": "object", "required": ["files"], "properties": {"files": _FILES}}},
    "application/json": {
        "schema": {
            "type": "object",
            "required": ["id", "text"],
            "properties": {"id": {"type": "string"}, "text": {"type": "string"}, "metadata": {"type": "object"}},
            "additionalProperties": False,
        }
    },
}


def routes(library: Library, work: Work) -> APIRouter:
    router = APIRouter(prefix="/api", tags=["documents"])
    uploads = Uploads(library)
    backlog = Backlog(library, work, uploads.folder)

    @router.get("/documents", response_model=schema.Documents)
    def documents(where: Annotated[list[schema.Name] | None, Query()] = None) -> Response:
        """Every document, and every file that could not be read."""
        return reply({"documents": [entry.to_dict() for entry in library.documents(where=where or ())]})

    @router.get("/shelf", response_model=schema.Shelf)
    async def listed(since: schema.Name | None = None) -> Response:
        """The documents as the page lists them, and the uploads that wait. With `since`, it is cheap to poll."""
        backlog.add([])
        waiting = {"waiting": list(backlog.waiting), "failed": [asdict(skip) for skip in backlog.failed]}
        return reply(await to_thread.run_sync(library.listing, uploads.folder, since) | waiting)

    @router.post(
        "/documents", response_model=schema.Added, openapi_extra={"requestBody": {"required": True, "content": _BODIES}}
    )
    async def add(request: Request, how: Annotated[schema.Upload, Query()]) -> Response:
        """Upload files, or add a text under an id. Replies when they are indexed; `/api/progress` tells how far."""
        if is_form(request.headers):
            async with request.form() as form:
                files = [(own.filename or "", own.file) for _, own in form.multi_items() if isinstance(own, UploadFile)]
                if not files:
                    raise HTTPException(422, "the form holds no file: send one or more as `files`")
                docs, early = await to_thread.run_sync(uploads.save, files, how.folders, how.replace)
            if not how.wait:
                backlog.add(docs)
            changes = await work.change(lambda: library.index(docs), docs) if docs and how.wait else Changes()
            changes = replace(changes, removed=early.removed + changes.removed, skipped=early.skipped + changes.skipped)
        else:
            try:
                new = schema.NewText.model_validate_json(await request.body())
            except ValidationError as error:
                raise RequestValidationError(error.errors()) from None
            docs = [new.id]
            changes = await work.change(lambda: _add_text(library, new), docs)
        return reply(changes.to_dict() | {"docs": docs})

    @router.delete("/documents", response_model=schema.Removed)
    async def remove(doc: schema.Name) -> Response:
        """Forget a document, or all those of one file. An uploaded copy is deleted; no other file is touched."""

        def forget() -> int:
            entries = library.documents()
            return uploads.remove(doc if any(entry.path == doc for entry in entries) else access.doc_of(entries, doc))

        return reply({"removed": await work.change(forget, [])})

    @router.get("/progress", response_model=schema.Progress)
    async def progress() -> Response:
        """The steps that are running now."""
        return reply({"tasks": [asdict(task) for task in work.tasks()]})

    @router.get("/status", response_model=dict[str, Any])
    def status() -> Response:
        """As `situate status --json`, with the `uploads` folder, the `llm_model`, and the score of a `weak` hit."""
        return reply(library.status() | {"uploads": str(uploads.folder), "weak": WEAK, "llm_model": library.llm_model})

    return router


def _add_text(library: Library, new: schema.NewText) -> Changes:
    if any(entry.path and new.id in (entry.doc, entry.path) for entry in library.documents()):
        raise HTTPException(409, f"{new.id} already names a document from a file: choose another id")
    return library.add(new.id, new.text, new.metadata)
