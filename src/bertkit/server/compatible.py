"""The routes of text-embeddings-inference, OpenAI's embeddings, and the root that `InferenceClient` posts to."""

import base64
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal

import numpy as np
from fastapi import APIRouter
from fastapi.responses import JSONResponse, Response
from pydantic import BaseModel, Field

import bertkit
from bertkit.inference.filler import MASK
from bertkit.server import limits
from bertkit.server.limits import Refusal
from bertkit.server.service import Service
from bertkit.tasks import Scored
from bertkit.tasks.calibration import sigmoid, softmax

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


class InferenceRequest(BaseModel):
    inputs: str | list[str] | dict[str, str | list[str]]
    parameters: dict[str, Any] | None = None
    normalize: bool | None = None


def compatible_routes(service: Service) -> APIRouter:
    router, model = APIRouter(tags=["Compatible"]), service.model

    async def ranked(inputs: Sequence[Sequence[str]], raw: bool, truncate: bool | None) -> list[list[dict[str, Any]]]:
        if model.task not in ("classify", "multilabel", "regress"):
            raise Refusal(424, "This model is not a classifier. Use /api/predict for other tasks, or /embed.")
        results = await service.score(inputs)
        _require_whole(truncate, (scored.windows[0].truncated for scored in results))
        return [_ranking(service, scored, raw) for scored in results]

    async def vectors(
        texts: str | list[str], normalize: bool, dimensions: int | None, truncate: bool | None
    ) -> tuple[np.ndarray, int]:
        rows, pieces, cut = zip(*await service.embed([texts] if isinstance(texts, str) else texts), strict=True)
        _require_whole(truncate, cut)
        if dimensions and dimensions > len(rows[0]):
            raise Refusal(413, f"`dimensions` is over this model's {len(rows[0])}.")
        matrix = np.array(rows)[:, :dimensions]
        return matrix / np.linalg.norm(matrix, axis=1, keepdims=True) if normalize else matrix, sum(pieces)

    @router.post("/predict")
    async def predict(request: PredictRequest) -> Response:
        """Each label's score, the highest first."""
        given: Any = [request.inputs] if isinstance(request.inputs, str) else request.inputs
        is_batch = not given or isinstance(given[0], list)
        results = await ranked(given if is_batch else [given], request.raw_scores, request.truncate)
        return JSONResponse(results if is_batch else results[0])

    @router.post("/rerank")
    async def rerank(request: RerankRequest) -> Response:
        """The texts in order of their relevance to the query."""
        if model.task != "regress":
            raise Refusal(424, "Reranking needs a model that gives one score for a pair.")
        results = await ranked([(request.query, text) for text in request.texts], True, request.truncate)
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
        matrix, _ = await vectors(request.inputs, request.normalize, request.dimensions, request.truncate)
        return JSONResponse(matrix.tolist())

    @router.post("/v1/embeddings")
    @router.post("/embeddings", include_in_schema=False)
    async def openai_embeddings(request: OpenAIRequest) -> Response:
        """Normalised vectors, in the form of OpenAI's API."""
        matrix, pieces = await vectors(request.input, True, request.dimensions, None)
        as_base64 = request.encoding_format == "base64"
        rows = (base64.b64encode(row.astype("<f4").tobytes()).decode() if as_base64 else row.tolist() for row in matrix)
        data = [{"object": "embedding", "embedding": row, "index": index} for index, row in enumerate(rows)]
        usage = {"prompt_tokens": pieces, "total_tokens": pieces}
        return JSONResponse({"object": "list", "data": data, "model": model.checkpoint.public_name, "usage": usage})

    @router.post("/")
    async def inference(request: InferenceRequest) -> Response:
        """The model's own task, in the form that Hugging Face's `InferenceClient` expects."""
        given, parameters = request.inputs, request.parameters or {}
        if isinstance(given, dict):
            return JSONResponse(await named_inputs(given))
        texts = [given] if isinstance(given, str) else given
        if model.task == "tag":
            found = [result["entities"] or [] for result in await service.predict([(text,) for text in texts])]
            entities = [
                [
                    {"entity_group": e.label, "word": e.text, "score": e.score, "start": e.start, "end": e.end}
                    for e in own
                ]
                for own in found
            ]
            return JSONResponse(entities[0] if isinstance(given, str) else entities)
        if model.task:
            top_k = parameters.get("top_k") if isinstance(parameters.get("top_k"), int) else None
            return JSONResponse([own[:top_k] for own in await ranked([(text,) for text in texts], False, None)])
        if isinstance(given, str) and MASK in given and service.can_fill:
            (filling,) = await service.call([texts], lambda: model.fill(texts))
            return JSONResponse(
                [
                    {
                        "sequence": given.replace(MASK, c.text, 1),
                        "score": c.score,
                        "token": model.to_ids([c.text])[0],
                        "token_str": c.text,
                    }
                    for c in (filling.masks or [[]])[0]
                ]
            )
        normalize = parameters.get("normalize", request.normalize) is not False
        return JSONResponse((await vectors(texts, normalize, None, None))[0].tolist())

    async def named_inputs(given: dict[str, Any]) -> Any:
        if isinstance(given.get("source_sentence"), str) and isinstance(given.get("sentences"), list):
            matrix, _ = await vectors([given["source_sentence"], *given["sentences"]], True, None, None)
            return (matrix[1:] @ matrix[0]).tolist()
        if model.task == "answer" and all(isinstance(given.get(name), str) for name in ("question", "context")):
            (result,) = await service.predict([(given["question"], given["context"])])
            return {
                name: result[name] or none for name, none in (("answer", ""), ("score", 0), ("start", 0), ("end", 0))
            }
        raise Refusal(422, "`inputs` must be a text, a list of texts, a question and context, or sentences to compare.")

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


def _ranking(service: Service, scored: Scored, raw: bool) -> list[dict[str, Any]]:
    task, logits = service.predictor.task, scored.logits[0]
    scores = (
        logits if raw or task.name == "regress" else softmax(logits) if task.name == "classify" else sigmoid(logits)
    )
    return [
        {"score": float(scores[index]), "label": task.labels[index]} for index in np.argsort(-scores, kind="stable")
    ]


def _require_whole(truncate: bool | None, were_cut: Iterable[bool]) -> None:
    if truncate is False and any(were_cut):
        raise Refusal(413, "A text is longer than the model reads, and `truncate` is false.")
