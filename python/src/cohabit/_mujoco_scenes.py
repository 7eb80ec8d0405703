"""For `cohabit bench`: steps the scenes in a file in MuJoCo, with sleeping on. With no argument it only imports."""

import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

Scene = dict[str, Any]


def _place(shape: dict[str, Any]) -> dict[str, list[float]]:
    turn = math.radians(shape["yaw"]) / 2
    return {"pos": shape["centre"], "quat": [math.cos(turn), 0, math.sin(turn), 0]}


def _model(scene: Scene, steps: int) -> mujoco.MjModel:
    spec = mujoco.MjSpec()
    spec.option.timestep = 1 / scene["ticksPerSecond"] / steps
    spec.option.gravity = [0, -9.81, 0]
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    spec.option.enableflags |= mujoco.mjtEnableBit.mjENBL_SLEEP
    # MuJoCo's planes and capsules stand along z, and the scene's along y.
    upright = [math.sqrt(0.5), -math.sqrt(0.5), 0, 0]
    world, kinds = spec.worldbody, mujoco.mjtGeom
    world.add_geom(type=kinds.mjGEOM_PLANE, size=[0, 0, 1], quat=upright)
    for solid in scene["solids"]:
        world.add_geom(type=kinds.mjGEOM_BOX, size=solid["half"], **_place(solid))
    for thing in scene["objects"]:
        body = world.add_body(**_place(thing))
        body.add_freejoint()
        kind, size = (
            (kinds.mjGEOM_SPHERE, [thing["half"][1]] * 3) if thing["isBall"] else (kinds.mjGEOM_BOX, thing["half"])
        )
        body.add_geom(type=kind, size=size, mass=thing["mass"])
    capsule = [scene["capsule"]["radius"], scene["capsule"]["halfShaft"], 0]
    for centre in scene["walks"][0]:
        world.add_body(pos=centre, mocap=True).add_geom(type=kinds.mjGEOM_CAPSULE, size=capsule, quat=upright)
    model = spec.compile()
    # Damp rotation only, as a joint's damping would slow sliding too. MuJoCo takes a torque, so scale by inertia.
    rates = np.array([[0, 0, 0] + [thing["angularDamping"]] * 3 for thing in scene["objects"]])
    model.dof_damping[:] = rates.ravel() * model.dof_M0
    return model


def _step(scene: Scene, steps: int) -> tuple[float, int]:
    """Steps a scene. Returns the seconds taken, not counting model building, and how many objects were lost."""
    model = _model(scene, steps)
    data = mujoco.MjData(model)
    walks, walkers = list(np.array(scene["walks"])), data.mocap_pos
    began = time.perf_counter()
    for centres in walks:
        walkers[:] = centres
        mujoco.mj_step(model, data, steps)
    seconds = time.perf_counter() - began
    # MuJoCo silently resets a simulation that blows up, so count every object as lost.
    if data.warning[mujoco.mjtWarning.mjWARN_BADQACC].number:
        return seconds, len(scene["objects"])
    return seconds, int(np.sum(~(data.qpos[1::7] > 0)))


def main() -> None:
    if len(sys.argv) == 1:
        return
    # Print MuJoCo's warnings, which it would otherwise write to a file in the working directory.
    mujoco.set_mju_user_warning(lambda text: print(text, file=sys.stderr))
    scenes = [scene for scene in json.loads(Path(sys.argv[1]).read_bytes()) if scene["walks"]]
    seconds, lost = zip(*(_step(scene, int(sys.argv[2])) for scene in scenes), strict=True)
    ticks = sum(len(scene["walks"]) for scene in scenes)
    print(json.dumps({"version": mujoco.mj_versionString(), "ticksPerSecond": ticks / sum(seconds), "lost": sum(lost)}))
