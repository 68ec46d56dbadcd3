"""The routes of text-embeddings-inference, with its version of OpenAI's embeddings."""

import base64
from typing import Annotated, Any, Literal

import numpy as np
from fastapi import APIRouter
from fastapi.responses import JSONResponse, Response
from pydantic import BaseModel, Field

import bertkit
from bertkit.server import limits
from bertkit.server.limits import Refusal
from bertkit.server.service import Service
from bertkit.tasks.calibration import sigmoid

Truncate = Annotated[bool | None, Field(description="false refuses a text that is too long, instead of cutting it.")]
Dimensions = Annotated[int | None, Field(ge=1, description="Keep only the first so many numbers.")]


class PredictRequest(BaseModel):
    inputs: str | list[str] | list[list[str]] = Field(
        description='A text, a pair ["a", "b"], or a batch [["a"], ["b"]].'
    )
    raw_scores: bool = False
    truncate: Truncate = None


class RerankRequest(BaseModel):
    query: str
    texts: list[str]
    raw_scores: bool = False
    return_text: bool = False
    truncate: Truncate = None


class EmbedRequest(BaseModel):
    inputs: str | list[str]
    normalize: bool = True
    dimensions: Dimensions = None
    truncate: Truncate = None


class OpenAIRequest(BaseModel):
    input: str | list[str]
    encoding_format: Literal["float", "base64"] | None = None
    dimensions: Dimensions = None


def compatible_routes(service: Service) -> APIRouter:
    router, model = APIRouter(tags=["Compatible"]), service.model

    @router.post("/predict")
    async def predict(request: PredictRequest) -> Response:
        """Each label's score, the highest first."""
        given: Any = [request.inputs] if isinstance(request.inputs, str) else request.inputs
        is_batch = not given or isinstance(given[0], list)
        results = await service.rankings(given if is_batch else [given], request.raw_scores, request.truncate)
        return JSONResponse(results if is_batch else results[0])

    @router.post("/rerank")
    async def rerank(request: RerankRequest) -> Response:
        """The texts in order of their relevance to the query."""
        if model.task != "regress":
            raise Refusal(424, "Reranking needs a model that gives one score for a pair.")
        results = await service.rankings([(request.query, text) for text in request.texts], True, request.truncate)
        scores = np.array([result[0]["score"] for result in results])
        # Another tool's one-output model gives a relevance logit; ours gives a value in the user's units.
        if not request.raw_scores and "history" not in (model.summary or ()):
            scores = sigmoid(scores)
        ranks = [
            {"index": index, **({"text": request.texts[index]} if request.return_text else {}), "score": scores[index]}
            for index in np.argsort(-scores, kind="stable").tolist()
        ]
        return JSONResponse(ranks)

    @router.post("/embed")
    async def embed(request: EmbedRequest) -> Response:
        """One vector for each text."""
        matrix, _ = await service.vectors(request.inputs, request.normalize, request.dimensions, request.truncate)
        return JSONResponse(matrix.tolist())

    @router.post("/v1/embeddings")
    @router.post("/embeddings", include_in_schema=False)
    async def openai_embeddings(request: OpenAIRequest) -> Response:
        """Normalised vectors, in the form of OpenAI's API."""
        matrix, pieces = await service.vectors(request.input, True, request.dimensions, None)
        as_base64 = request.encoding_format == "base64"
        rows = (base64.b64encode(row.astype("<f4").tobytes()).decode() if as_base64 else row.tolist() for row in matrix)
        data = [{"object": "embedding", "embedding": row, "index": index} for index, row in enumerate(rows)]
        usage = {"prompt_tokens": pieces, "total_tokens": pieces}
        return JSONResponse({"object": "list", "data": data, "model": model.checkpoint.public_name, "usage": usage})

    @router.get("/info")
    async def info() -> dict[str, Any]:
        """The model and the limits."""
        labels = dict(enumerate(model.labels)) if model.task else {}
        kind: dict[str, Any] = {"id2label": labels, "label2id": {label: index for index, label in labels.items()}}
        kinds = {None: "embedding", "regress": "reranker"}
        return {
            "model_id": model.checkpoint.public_name,
            "model_sha": None,
            "model_dtype": str(service.predictor.hardware.dtype).removeprefix("torch."),
            "model_type": {
                kinds.get(model.task, "classifier"): kind if model.task else {"pooling": service.embedder.pooling}
            },
            "task": model.task,
            "max_concurrent_requests": limits.WAITING_REQUESTS,
            "max_input_length": service.predictor.max_length,
            "max_batch_tokens": service.predictor.budget,
            "max_batch_requests": None,
            "max_client_batch_size": limits.TEXTS,
            "auto_truncate": True,
            "tokenization_workers": 1,
            "version": bertkit.__version__,
            "sha": None,
            "docker_label": None,
        }

    return router
