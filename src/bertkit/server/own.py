"""Our own routes, which give the same records as Python and `--json`."""

import asyncio
import tempfile
import typing
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, JSONResponse, Response
from pydantic import BaseModel, Field, create_model

from bertkit import records
from bertkit.api.results import write_predictions
from bertkit.data.chunks import in_chunks
from bertkit.errors import InputError
from bertkit.server import limits
from bertkit.server.guard import FILE_ROUTE
from bertkit.server.service import Service

Format = Literal["json", "html"]


class Inputs(BaseModel):
    texts: list[str | list[str]] = Field(
        description="Each is a text, a [text, pair], or a [prompt, choice, choice, ...]."
    )

    @property
    def grouped(self) -> list[list[str]]:
        return [[item] if isinstance(item, str) else item or [""] for item in self.texts]


class ExplainRequest(Inputs):
    label: str | None = Field(None, description="Explain this label instead of the predicted one.")


class FillRequest(Inputs):
    top_k: int = Field(5, ge=1, le=100)


class WordsRequest(BaseModel):
    word: str = Field(max_length=200)
    texts: list[str]


def own_routes(service: Service) -> APIRouter:
    router, model = APIRouter(tags=["bertkit"]), service.model
    prediction: Any = service.predictor.task.record if model.task else records.Prediction
    one_file_at_a_time = asyncio.Lock()

    @router.post("/api/predict", responses=_documented(list[prediction]))
    async def predict(request: Inputs) -> Response:
        """One result for each input, in order."""
        return JSONResponse(await service.predict(request.grouped))

    @router.post("/api/explain", responses=_documented(list[records.Explanation]))
    async def explain(request: ExplainRequest, format: Format = "json") -> Response:
        """The prediction's fields, and the weight of each word. As HTML, the attention views too."""

        def work() -> Response:
            return _drawn(model.explain(request.grouped, label=request.label), format)

        return await service.call(request.grouped, work, limits.TEXTS_TO_EXPLAIN)

    @router.post("/api/words", responses=_documented(records.WordVectors))
    async def words(request: WordsRequest, format: Format = "json") -> Response:
        """How alike a word's vectors are between contexts, at every layer."""

        def work() -> Response:
            return _drawn(model.words(request.word, request.texts, limit=limits.TEXTS), format)

        return await service.call([(text,) for text in request.texts], work)

    @router.post("/api/fill", responses=_documented(list[records.Filling]))
    async def fill(request: FillRequest) -> Response:
        """Candidates for each [MASK]."""
        return JSONResponse(
            await service.call(request.grouped, lambda: model.fill(request.grouped, top_k=request.top_k))
        )

    @router.post(FILE_ROUTE, response_class=Response, responses={200: {"content": {"text/csv": {}}}})
    async def file(
        request: Request,
        kind: Literal["csv", "tsv", "txt", "json", "jsonl", "xlsx", "parquet"] = "csv",
        text_column: str = "",
    ) -> Response:
        """The body is a data file. The answer has the results beside its rows, as CSV (or xlsx, for xlsx)."""
        if one_file_at_a_time.locked():
            raise limits.Refusal(429, "Another file is being read. Try again shortly.")
        async with one_file_at_a_time:
            with tempfile.TemporaryDirectory(prefix="bertkit-", ignore_cleanup_errors=True) as folder:
                upload, out = (
                    Path(folder, f"upload.{kind}"),
                    Path(folder, "results.xlsx" if kind == "xlsx" else "results.csv"),
                )
                upload.write_bytes(await request.body())
                try:
                    await _predict_file(service, upload, out, text_column or None)
                except InputError as error:
                    raise InputError(str(error).replace(str(upload), "the file")) from error
                return Response(out.read_bytes(), headers={"Content-Disposition": f'attachment; filename="{out.name}"'})

    return router


async def _predict_file(service: Service, upload: Path, out: Path, text_column: str | None) -> None:
    await asyncio.to_thread(limits.check_unpacked_size, upload)
    inputs = await asyncio.to_thread(service.model.task_inputs, upload, None, {"text_column": text_column})
    examples = await asyncio.to_thread(list, islice(inputs, limits.FILE_ROWS + 1))
    if len(examples) > limits.FILE_ROWS:
        raise limits.Refusal(413, f"The file has over {limits.FILE_ROWS:,} rows. Use `bertkit predict` for it.")
    predictions: list[records.Prediction] = []
    for chunk in in_chunks(examples, 8000):  # others get their turns
        predictions += await service.batcher.run(service.predictions, chunk)
    pairs = zip(examples, predictions, strict=True)
    await asyncio.to_thread(write_predictions, out, inputs.table, service.predictor.task, pairs)


def _drawn(drawing: Any, format: Format) -> Response:
    return HTMLResponse(drawing.body().encode(errors="replace")) if format == "html" else JSONResponse(drawing)


def _documented(result: Any) -> dict[int | str, dict[str, Any]]:
    return {200: {"model": _schema(result)}}


@cache
def _schema(kind: Any) -> Any:
    """The type with each record in it as a model, for OpenAPI."""
    if isinstance(kind, type) and not typing.get_args(kind) and issubclass(kind, records.Record):
        hints = {name: hint for name, hint in typing.get_type_hints(kind).items() if name != "optional"}
        fields: Any = {name: (_schema(hint), None if name in kind.optional else ...) for name, hint in hints.items()}
        return create_model(kind.__name__, __doc__=kind.__doc__, **fields)
    parts = tuple(map(_schema, typing.get_args(kind)))
    if not parts:
        return kind
    origin = typing.get_origin(kind)
    return origin[parts] if origin in (list, dict) else typing.Union[parts]  # noqa: UP007
