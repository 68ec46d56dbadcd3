"""`POST /`: the model's own task, in the forms that Hugging Face's `InferenceClient` sends and expects."""

from typing import Any

from fastapi import APIRouter
from fastapi.responses import JSONResponse, Response
from pydantic import BaseModel

from bertkit.inference.filler import MASK
from bertkit.server.limits import Refusal
from bertkit.server.service import Service


class Parameters(BaseModel):
    top_k: int | None = None
    normalize: bool | None = None


class InferenceRequest(BaseModel):
    inputs: str | list[str] | dict[str, str | list[str]]
    parameters: Parameters | None = None
    normalize: bool | None = None


def inference_route(service: Service) -> APIRouter:
    router = APIRouter(tags=["Compatible"])

    @router.post("/")
    async def inference(request: InferenceRequest) -> Response:
        """The model's own task, for Hugging Face's `InferenceClient`."""
        return JSONResponse(await _answer(service, request))

    return router


async def _answer(service: Service, request: InferenceRequest) -> Any:
    given, parameters, task = request.inputs, request.parameters or Parameters(), service.model.task
    if isinstance(given, dict):
        return await _answer_named(service, given)
    texts = [given] if isinstance(given, str) else given
    if task == "tag":
        results = await service.predict([(text,) for text in texts])
        entities = [list(map(_entity, result.entities or ())) for result in results]
        return entities[0] if isinstance(given, str) else entities
    if task:
        return [ranking[: parameters.top_k] for ranking in await service.rankings([(text,) for text in texts])]
    if isinstance(given, str) and MASK in given and service.can_fill:
        return await _fill(service, given)
    vectors, _ = await service.vectors(texts, normalize=False not in (parameters.normalize, request.normalize))
    return vectors.tolist()


async def _answer_named(service: Service, given: dict[str, Any]) -> Any:
    if isinstance(given.get("source_sentence"), str) and isinstance(given.get("sentences"), list):
        vectors, _ = await service.vectors([given["source_sentence"], *given["sentences"]])
        return (vectors[1:] @ vectors[0]).tolist()
    if service.model.task == "answer" and all(isinstance(given.get(name), str) for name in ("question", "context")):
        (result,) = await service.predict([(given["question"], given["context"])])
        return {"answer": result.answer or "", **{name: result[name] or 0 for name in ("score", "start", "end")}}
    raise Refusal(422, "`inputs` must be a text, a list of texts, a question and context, or sentences to compare.")


async def _fill(service: Service, text: str) -> list[dict[str, Any]]:
    (filling,) = await service.call([[text]], lambda: service.model.fill([text]))
    if not filling.masks:
        raise Refusal(422, str(filling.error))
    ids = service.model.to_ids(candidate.text for candidate in filling.masks[0])
    return [
        {"sequence": text.replace(MASK, own.text, 1), "score": own.score, "token": piece, "token_str": own.text}
        for own, piece in zip(filling.masks[0], ids, strict=True)
    ]


def _entity(entity: Any) -> dict[str, Any]:
    return {
        "entity_group": entity.label,
        "word": entity.text,
        **{name: entity[name] for name in ("score", "start", "end")},
    }
