"""The application: the routes, the page, and errors as one line of JSON."""

from collections.abc import Collection
from importlib import metadata, resources
from pathlib import Path, PurePath

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from situate.errors import ConflictError, NotHeldError, SituateError
from situate.library import Library
from situate.limits import Limits
from situate.server import documents, embeddings, questions, reading, reviews
from situate.server.guard import CAPACITY, Guard
from situate.server.replies import refusal
from situate.server.schema import Refusal
from situate.server.work import Work

# Not from `mimetypes`: Windows may call a script text/plain, which no browser runs as a module.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def create_app(
    library: Library,
    *,
    token: str | None = None,
    ticket: str | None = None,
    hosts: Collection[str] = (),
    capacity: int = CAPACITY,
    review_files: Collection[Path] = (),
) -> FastAPI:
    """`hosts` are the names that it answers to, besides loopback. With a `token`, every API call must bear it.

    The `ticket` stands for the token in one call, whose reply gives the token.
    `review_files` are served besides the reviews in the library's own folder.
    """
    app = FastAPI(
        title="situate",
        summary="Find the evidence for a question in long documents, and answer with citations.",
        version=metadata.version("situate"),
        docs_url=None,  # FastAPI's viewers load their scripts from a CDN
        redoc_url=None,
        responses={
            "4XX": {"model": Refusal, "description": "The request is refused."},
            503: {"model": Refusal, "description": "Busy: try again after `Retry-After`."},
        },
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.work = work = Work()
    for area in (questions, documents, reading):
        app.include_router(area.routes(library, work))
    app.include_router(reviews.routes(library, work, review_files))
    app.include_router(embeddings.routes(work))
    _add_page(app)
    for kind in (SituateError, HTTPException, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, _refuse)
    limits = Limits.from_environment()
    app.add_middleware(Guard, limits=limits, token=token, ticket=ticket, hosts=hosts, capacity=capacity)
    return app


def _add_page(app: FastAPI) -> None:
    files = {file.name: file for file in resources.files("situate.server").joinpath("page").iterdir()}

    @app.get("/page/{name}", include_in_schema=False)
    def part(name: str) -> Response:
        if name not in files:
            raise HTTPException(404)
        return Response(files[name].read_bytes(), media_type=_MEDIA_TYPES.get(PurePath(name).suffix))

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    def home() -> Response:
        return part("index.html")


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        lost = error.detail in ("Not Found", "Method Not Allowed")
        message = f"there is no {request.method} at this path: /openapi.json lists the routes" if lost else error.detail
        return refusal(error.status_code, message, error.headers)
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        field = next(
            (str(part) for part in fault["loc"] if isinstance(part, str) and part not in ("body", "query")), ""
        )
        cure = "see /openapi.json" if field else "send a JSON object as application/json"
        return refusal(422, f"{field[:80] or 'the body'}: {fault['msg']}: {cure}")
    return refusal(
        404 if isinstance(error, NotHeldError) else 409 if isinstance(error, ConflictError) else 400, str(error)
    )
