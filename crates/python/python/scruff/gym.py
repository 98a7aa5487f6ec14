"""Gymnasium environments for any model. They need the extra `gym`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._batch import Batch, Observation
from ._errors import InvalidError
from ._model import Model
from ._types import STEP, Array, Path, floats, whole
from ._world import World

__all__ = ["Env", "Task", "VectorEnv"]

Flags = NDArray[np.bool_]


@dataclass(frozen=True, kw_only=True)
class Task:
    """What a model is to learn. Its functions work on all the copies at once, so an `Env` gives them one.

    reward: from the `Observation` after a step and the actions, a number for each copy; 0 by default.
    terminated: from that observation, whether each episode is over; never by default.
    observe: from that observation, what the agent sees, with a row for each copy. By default that is the state of
        the bodies that no hinge, slider or weld places, and then the joints' positions and velocities.
    max_steps: the actions after which an episode is truncated.
    dt, steps: the length of a step (s), and how many of them an action lasts.
    noise: how far a reset may put each joint's position and velocity from the model's own.

    An observation's `state` has a row for each of the model's `body_names`.
    """

    reward: Callable[[Observation, Array], ArrayLike] | None = None
    terminated: Callable[[Observation], ArrayLike] | None = None
    observe: Callable[[Observation], ArrayLike] | None = None
    max_steps: int = 1000
    dt: float = STEP
    steps: int = 1
    noise: float = 0.01


class _Episodes:
    """A batch of one model, and how far each copy is in its episode."""

    def __init__(self, model: Model | Path, task: Task | None, copies: int, threads: int | None) -> None:
        model, self._task = model if isinstance(model, Model) else Model(model), task or Task()
        world = World(3, gravity=model.gravity)
        self.instance = instance = world.add_model(model)
        self.batch = Batch(
            world, copies, controls=[instance], bodies=instance.bodies, dt=self._task.dt, threads=threads
        )
        placed = {joint.bodies[1] for joint in instance.joints if joint.type in ("revolute", "prismatic", "weld")}
        self._free = [
            index for index, body in enumerate(instance.bodies) if body.type == "dynamic" and body not in placed
        ]
        self._start = self.batch.observe()
        self._ages, self._max_steps = np.zeros(copies, int), whole("max_steps", self._task.max_steps, 1, 2**62)

        self.action_space = gymnasium.spaces.Box(*model.control_ranges.T.copy(), dtype=np.float32)
        self.observation_space = gymnasium.spaces.Box(-np.inf, np.inf, self._seen(self._start).shape[1:], np.float32)

    def _seen(self, observation: Observation) -> Array:
        if self._task.observe:
            return np.array(self._task.observe(observation), np.float32)
        bodies = observation.state[:, self._free].reshape(len(self.batch), -1)
        return np.concatenate([bodies, observation.positions, observation.velocities], axis=1)

    def reset(self, mask: Flags, random: np.random.Generator) -> Array:
        given = np.stack([self._start.positions, self._start.velocities])
        given[:, mask] += self._task.noise * random.uniform(-1, 1, given[:, mask].shape)
        self._ages[mask] = 0
        return self._seen(self.batch.reset(mask, positions=given[0], velocities=given[1]))

    def step(self, actions: Array) -> tuple[Array, NDArray[np.float64], Flags, Flags]:
        task, observation = self._task, self.batch.step(actions, steps=self._task.steps)
        self._ages += 1
        rewards = np.full(len(self.batch), task.reward(observation, actions) if task.reward else 0, np.float64)
        terminated = np.full(len(self.batch), task.terminated(observation) if task.terminated else False, bool)
        return self._seen(observation), rewards, terminated, observation.diverged | (self._ages >= self._max_steps)


class Env(gymnasium.Env[Array, Array]):
    """A model, or the one in a file, that takes its actuators' controls as actions."""

    def __init__(self, model: Model | Path, task: Task | None = None, render_mode: None = None) -> None:
        if render_mode is not None:
            raise InvalidError("`render_mode` must be None: to watch, give `world` to a scruff.Recorder")
        self._episodes = _Episodes(model, task, 1, 1)
        self.action_space, self.observation_space = self._episodes.action_space, self._episodes.observation_space

    @property
    def world(self) -> World:
        """A fork of its world as it is now, to look at or to record."""
        return self._episodes.batch.world(0)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        """Starts an episode."""
        super().reset(seed=seed)
        return self._episodes.reset(np.ones(1, bool), self.np_random)[0], {}

    def step(self, action: ArrayLike) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Takes an action."""
        actions = floats("action", action, (1, self._episodes.batch.control_count))
        seen, rewards, terminated, truncated = self._episodes.step(actions)
        return seen[0], float(rewards[0]), bool(terminated[0]), bool(truncated[0]), {}


class VectorEnv(gymnasium.vector.VectorEnv[Array, Array, NDArray[Any]]):
    """`num_envs` of those, on all cores. An episode that ends is reset in the next step.

    `batch` holds the copies, and `instance` names their parts, as for `batch.set_mass(instance.body("torso"), masses)`.
    """

    def __init__(
        self, model: Model | Path, num_envs: int, task: Task | None = None, threads: int | None = None
    ) -> None:
        self._episodes = episodes = _Episodes(model, task, whole("num_envs", num_envs, 1, 2**31), threads)
        self.batch, self.instance, self.num_envs = episodes.batch, episodes.instance, num_envs
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_action_space, self.single_observation_space = episodes.action_space, episodes.observation_space
        self.action_space = batch_space(episodes.action_space, num_envs)
        self.observation_space = batch_space(episodes.observation_space, num_envs)
        self._ended = np.zeros(num_envs, bool)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        """Starts every episode, or those that the option 'reset_mask' picks."""
        super().reset(seed=seed)
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if mask.dtype != bool or mask.shape != (self.num_envs,):
            raise InvalidError(f"`reset_mask` must be {self.num_envs} booleans")
        self._ended[mask] = False
        return self._episodes.reset(mask, self.np_random), {}

    def step(self, actions: ArrayLike) -> tuple[Array, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        """Takes an action in each."""
        actions = floats("actions", actions, (self.num_envs, self.batch.control_count))
        seen, rewards, terminated, truncated = self._episodes.step(actions)
        if self._ended.any():
            seen = self._episodes.reset(self._ended, self.np_random)
            rewards[self._ended], terminated[self._ended], truncated[self._ended] = 0, False, False
        self._ended = terminated | truncated
        return seen, rewards, terminated, truncated, {}
