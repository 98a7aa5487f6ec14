"""Teaches a 2D dog to walk with NumPy alone, and writes a replay of that.

    python walk.py [walk.html]

The method is augmented random search (Mania, Guy and Recht, 2018): try a linear policy with some random changes and
their opposites, and move it towards the better of each pair. A batch tries them all at once.
"""

import sys

import numpy as np
from numpy.typing import NDArray

import scruff

Numbers = NDArray[np.floating]

PAIRS, BEST_PAIRS, ROUNDS = 32, 12, 120
NOISE, RATE = 0.15, 0.1
ACTIONS, STEPS_PER_ACTION = 100, 3
# What the policy sees: pitch, velocity and spin, the joints' angles and speeds, and a clock.
INPUTS = 4 + 4 + 4 + 2
REACH, STANDING = 0.7, 2.0


def dog() -> tuple[scruff.World, scruff.Body, list[scruff.Joint]]:
    """A torso on two legs, each with a servo at the hip and one at the knee."""
    world = scruff.World(2)
    world.add_body(scruff.Box((60, 0.5), friction=1), type="static", position=(50, -0.5))
    own = world.add_group(ignore=True)
    torso = world.add_body(scruff.Box((0.5, 0.08), 0.04), position=(0, 0.65), mass=8, group=own)
    joints = []
    for x in (-0.4, 0.4):
        above = torso
        for top in (0.65, 0.35):
            limb = world.add_body(scruff.Capsule(0.15, 0.05, friction=1), position=(x, top - 0.15), mass=1, group=own)
            joints.append(world.add_joint(scruff.Revolute(above, limb, (x, top), limits=(-1, 1), servo=(0, 25))))
            above = limb
    return world, torso, joints


def act(policies: Numbers, seen: scruff.Observation, action: int) -> Numbers:
    """Each copy's servo targets."""
    clock = np.broadcast_to([np.sin(action / 2), np.cos(action / 2)], (len(policies), 2))
    inputs = np.hstack([seen.state[:, 0, 2:] * [2, 0.3, 0.3, 0.2], seen.positions, 0.1 * seen.velocities, clock])
    return np.asarray(REACH * np.tanh(np.einsum("coi,ci->co", policies, inputs)))


def score(batch: scruff.Batch, policies: Numbers) -> Numbers:
    """How far each copy gets before it tips over or sinks down, which ends a small reward for staying up."""
    seen, reached, is_up = batch.reset(), np.zeros(len(batch)), np.ones(len(batch), bool)
    for action in range(ACTIONS):
        seen = batch.step(act(policies, seen, action), steps=STEPS_PER_ACTION)
        x, height, pitch = seen.state[:, 0, :3].T
        is_up &= (height > 0.4) & (abs(pitch) < 0.6)
        reached = np.where(is_up, x + STANDING * action / ACTIONS, reached)
    return reached


def learn(batch: scruff.Batch) -> Numbers:
    """The best policy that it tried."""
    random, policy = np.random.default_rng(1), np.zeros((batch.control_count, INPUTS))
    best, record = policy, 0.0
    for number in range(ROUNDS):
        changes = random.normal(size=(PAIRS, *policy.shape))
        tried = np.concatenate([policy + NOISE * changes, policy - NOISE * changes])
        scores = score(batch, tried)
        if scores.max() > record:
            best, record = tried[scores.argmax()], scores.max()
        kept = np.argsort(-scores.reshape(2, PAIRS).max(axis=0))[:BEST_PAIRS]
        plus, minus = pairs = scores.reshape(2, PAIRS)[:, kept]
        policy = policy + RATE / (BEST_PAIRS * pairs.std() + 1e-9) * np.tensordot(plus - minus, changes[kept], 1)
        if number % 20 == 0:
            print(f"round {number}: a mean score of {scores.mean():.1f}")
    return best


def main() -> None:
    world, torso, joints = dog()
    policy = learn(scruff.Batch(world, 2 * PAIRS, controls=joints, bodies=[torso]))

    alone, recorder = scruff.Batch(world, 1, controls=joints, bodies=[torso]), scruff.Recorder("A dog that has learnt")
    for action in range(ACTIONS):
        targets = act(policy[None], alone.observe(), action)
        for _ in range(STEPS_PER_ACTION):
            alone.step(targets)
            recorder.record(alone.world(0))
    path = sys.argv[1] if len(sys.argv) > 1 else "walk.html"
    recorder.save(path)
    x, height = alone.observe().state[0, 0, :2]
    print(f"it walks {x:.1f} m in {ACTIONS * STEPS_PER_ACTION / 60:.0f} s, and ends {height:.2f} m up: see {path}")


if __name__ == "__main__":
    main()
