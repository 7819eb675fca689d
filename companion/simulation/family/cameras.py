"""The cameras that simulated families set up."""

from dataclasses import replace
from random import Random

from companion.simulation.camera import Camera, Cloth
from companion.simulation.family.habits import Habit
from companion.simulation.scene import CameraFaults

_PLAIN_CLOTHS: tuple[Cloth, ...] = "dark", "light", "wood"


def family_camera(habits: frozenset[Habit], rng: Random, size: tuple[int, int], table_width: float) -> Camera:
    camera = Camera(
        size=size,
        table_width=table_width,
        tilt=rng.uniform(40, 55) if Habit.LOW_CAMERA in habits else rng.uniform(0, 28),
        turn=rng.uniform(-3, 3),
        distortion=rng.uniform(0.1, 0.25) if Habit.LENS_DISTORTION in habits else 0,
        mirrored=Habit.MIRRORED in habits,
        blur=rng.uniform(0.5, 0.9),
        noise=round(rng.uniform(1.5, 4)),
        jpeg=None,
        brightness=rng.uniform(0.75, 1.05),
        uneven=rng.uniform(0.1, 0.35),
        warmth=rng.uniform(0, 0.2),
        glare=rng.uniform(0.25, 0.5) if Habit.SHINY_SLEEVES in habits else 0,
        cloth="patterned" if Habit.CHECKED_CLOTH in habits else rng.choice(_PLAIN_CLOTHS),
        seed=rng.randrange(1 << 30),
    )
    if Habit.TURNED not in habits:
        return camera
    roll = rng.choice((90, 180, 270, rng.uniform(8, 20), rng.uniform(-20, -8)))
    if roll in (90, 270):
        return replace(camera, roll=roll, size=size[::-1], table_width=table_width * size[1] / size[0])
    return replace(camera, roll=roll)


def camera_faults(habits: frozenset[Habit], rng: Random) -> CameraFaults:
    return CameraFaults(
        wobble=rng.uniform(1, 8) if Habit.WOBBLE in habits else 0,
        hunts_focus=Habit.FOCUS_HUNTING in habits,
        flicker=rng.uniform(0.08, 0.2) if Habit.FLICKER in habits else 0,
        shine=rng.uniform(0.25, 0.45) if Habit.SHINY_SLEEVES in habits else 0,
    )
