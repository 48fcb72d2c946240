"""Hamiltonian Monte Carlo on a stand-in, for all the chains at once."""

import math
from dataclasses import dataclass

import numpy as np

from .force import force_of
from .standin import StandIn
from .warp import STRAIGHT, Warp

CHAINS = 512
REPLICATES = 128  # groups of chains: their disagreement measures the error
DURATION = 1.5  # of a trajectory: a quarter of a Gaussian's orbit forgets where it began
MAX_STEPS = 300
BLUR = 0.7  # in steps, the narrowest cliff that a trajectory can bounce off
WARY = 1 / 8  # this share of the trajectories take short steps, to free a chain from a corner


@dataclass
class Chains:
    standin: StandIn
    warp: Warp
    z: np.ndarray  # one row a chain, in the stand-in's frame
    steps: np.ndarray  # their length without the warp, and with it
    rng: np.random.Generator

    @property
    def cost(self) -> float:
        """Of one visit, in rows. A step costs about a quarter of a point."""
        return self.standin.kept.cost * (2 + DURATION / self.steps.mean() / 4)

    def advance(self, trajectories: int, *, tune: bool = False) -> np.ndarray:
        """Where every chain stood after each trajectory, one row a visit."""
        visits, height = [], self.standin.log_density(self.z)
        for done in range(trajectories):
            # The warp may help or hinder, so trajectories with and without it get equal time.
            kind = done % 2 if tune else self.rng.choice(2, p=self.steps / self.steps.sum())
            step = self.steps[kind] / (4 if not tune and self.rng.random() < WARY else 1)
            end, toll = self._trajectory(float(step), self.warp if kind else STRAIGHT)
            reached = self.standin.log_density(end)
            moved = self.move(end, reached - height - toll)
            height = np.where(moved, reached, height)
            visits.append(self.z)
            if tune:
                # The dearer the trajectories, the more rejections are worth a longer step.
                surplus = moved.mean() - (0.8 + 0.06 * math.log(step))
                self.steps[kind] = min(step * math.exp(2 * surplus / (1 + done / 8)), DURATION / 2)
        return np.vstack(visits)

    def move(self, proposed: np.ndarray, log_ratio: np.ndarray) -> np.ndarray:
        """Metropolis's rule. Returns which chains moved."""
        moved = log_ratio > -self.rng.exponential(size=len(proposed))
        self.z = np.where(moved[:, None], proposed, self.z)
        return moved

    def _trajectory(self, step: float, warp: Warp) -> tuple[np.ndarray, np.ndarray]:
        """Leapfrog in the warp's units: the end, and the log density that it must make up for."""
        force = force_of(self.standin, blur=BLUR * step * (1 - np.abs(warp.bend)))
        steps = math.ceil(DURATION / step)
        size = self.rng.uniform(0.7, 1.3, (len(self.z), 1)).astype(np.float32) * (DURATION / steps)
        w = warp.inverse(self.z).astype(np.float32)
        first_momentum = self.rng.standard_normal(w.shape, dtype=np.float32)
        z, first_slope, pull = warp(w)
        momentum = first_momentum + size / 2 * (force(z) * first_slope + pull)
        for left in range(min(steps, MAX_STEPS), 0, -1):
            w += size * momentum
            z, slope, pull = warp(w)
            momentum += (size if left > 1 else size / 2) * (force(z) * slope + pull)
        kinetic = (momentum**2 - first_momentum**2) / 2
        return z, np.sum(kinetic - np.log(slope / first_slope), axis=1)
