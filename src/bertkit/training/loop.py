"""The training loop. Fine-tuning and pre-training are both a `Job` for it."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor, nn

from bertkit.errors import Diverged
from bertkit.network.team import Team
from bertkit.progress import Progress, note
from bertkit.settings import SECONDS_BETWEEN_SAVES
from bertkit.training.interrupts import deferred_interrupts
from bertkit.training.state import State

_WARM_UP = 0.1
_WEIGHT_DECAY = 0.01
_MAX_GRADIENT_NORM = 1.0


class Job(Protocol):
    @property
    def network(self) -> nn.Module: ...

    def learning_rate(self, parameter_name: str) -> float: ...

    def losses(self, step: int) -> Iterator[Tensor]:
        """This process's parts of the step's mean loss, one for each pass. They depend on `step` alone."""

    def validate(self) -> dict[str, float]: ...

    def merit(self, metrics: dict[str, float]) -> tuple[float, ...]:
        """The weights with the highest merit are kept; of equals, the later."""


@dataclass(frozen=True)
class Schedule:
    steps: int
    validate_every: int
    seed: int
    deadline: float = math.inf  # on the monotonic clock; a run that falls behind leaves out steps

    def rate(self, step: int) -> float:
        """The share of the full learning rate: a straight line up, then one down to nothing."""
        warm_up = math.ceil(self.steps * _WARM_UP)
        return min((step + 1) / warm_up, (self.steps - step) / (self.steps - warm_up + 1))


def run(
    job: Job,
    schedule: Schedule,
    team: Team,
    *,
    state_file: Path | None = None,
    save_every: float = SECONDS_BETWEEN_SAVES,
    on_validation: Callable[[dict[str, float]], None] = lambda entry: None,
) -> list[dict[str, float]]:
    """Train, leave the best weights in the job's network, and return the validation history."""
    parameters = {name: weight for name, weight in job.network.named_parameters() if weight.requires_grad}
    optimizer = torch.optim.AdamW(_groups(parameters, job), fused=True)
    state = State(parameters, optimizer, state_file)
    state.restore()
    last_save = began = time.monotonic()
    first_step, steps_run = state.step, 0
    with (
        deferred_interrupts() as interrupts,
        Progress("Training", schedule.steps, state.step) as progress,
        torch.random.fork_rng(devices=[]),
    ):
        while state.step < schedule.steps:
            state.losses.append(_step(job, schedule, team, optimizer, state.step))
            share_of_time = min((time.monotonic() - began) / max(schedule.deadline - began, 1e-9), 1)
            due = max(team.gather(first_step + int(share_of_time * (schedule.steps - first_step))))
            before, state.step, steps_run = state.step, max(state.step + 1, due), steps_run + 1
            progress.advance(state.step - before)
            ends_period = state.step // schedule.validate_every > before // schedule.validate_every
            if ends_period or state.step == schedule.steps:
                job.network.eval()
                metrics = job.validate()
                on_validation(state.record(metrics, job.merit(metrics)))
            signal = max(team.gather(interrupts.signal))
            if team.leads and (signal or time.monotonic() - last_save >= save_every):
                state.save()
                last_save = time.monotonic()
            if signal:
                team.gather(None)  # the others' exit would bring the leader down in mid-save
                interrupts.deliver(signal)
    if left_out := schedule.steps - first_step - steps_run:
        note(f"Left out {left_out:,} of {schedule.steps:,} steps to finish on time.")
    state.keep_best()
    job.network.eval()
    return state.history


def _step(job: Job, schedule: Schedule, team: Team, optimizer: torch.optim.Optimizer, step: int) -> float:
    # Seeding each step leaves no generator state for a resumed run to restore.
    torch.manual_seed(int(np.random.SeedSequence([schedule.seed, step, team.rank]).generate_state(1)[0]))
    job.network.train()
    parameters = [parameter for group in optimizer.param_groups for parameter in group["params"]]
    total = torch.zeros((), device=parameters[0].device)
    for part in job.losses(step):
        part.backward()
        total += part.detach()
    gradients = [_gradient(parameter) for parameter in parameters]
    team.sum([total, *gradients])
    norm = torch.nn.utils.get_total_norm(gradients, foreach=True)
    # The fused optimizer divides by this as it reads the gradients, which saves clipping a pass of its own.
    optimizer.grad_scale = (norm / _MAX_GRADIENT_NORM).clamp(min=1)  # type: ignore[attr-defined]
    for group in optimizer.param_groups:
        group["lr"] = group["full_lr"] * schedule.rate(step)
    optimizer.step()
    optimizer.zero_grad()
    loss, size = torch.stack([total, norm]).tolist()  # last, since it waits for a GPU
    if not math.isfinite(loss + size):
        raise Diverged(f"Training diverged at step {step + 1}: the loss is not a number. Try a lower --lr.")
    return loss


def _gradient(parameter: Tensor) -> Tensor:
    """A process whose share of a step was empty has none yet."""
    if parameter.grad is None:
        parameter.grad = torch.zeros_like(parameter)
    return parameter.grad


def _groups(parameters: dict[str, nn.Parameter], job: Job) -> list[dict[str, Any]]:
    groups: dict[tuple[float, float], list[nn.Parameter]] = {}
    for name, parameter in parameters.items():
        decays = parameter.dim() > 1 and "embeddings." not in name
        groups.setdefault((job.learning_rate(name), _WEIGHT_DECAY * decays), []).append(parameter)
    return [{"params": members, "full_lr": lr, "weight_decay": decay} for (lr, decay), members in groups.items()]
