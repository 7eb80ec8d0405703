import { controlPoint, pressingReach } from "../../house/controls.js";
import type { Vector } from "../../math.js";
import { face } from "../../motion/walking.js";
import { setState } from "../../world/handling.js";
import { releaseHold } from "../../world/holds.js";
import { type AgentState, NONE } from "../../world/state.js";
import type { World } from "../../world/world.js";
import { approach, isWithin, startApproach } from "../approach.js";
import { unreachable } from "../borders.js";
import { knownControls } from "../rooms.js";
import { BLOCKED, done, failed, type Skill, sortedNames, unknownThing } from "../skill.js";

/** The most walks back to a control after the agent has had to give way. */
const MAX_RETURNS = 3;

interface Pressing {
  control: number;
  point: Vector;
  returns: number;
  ticksLeft: number;
}

/** Switches a device, or opens or closes furniture. A door is not toggled: it follows its controls on every tick. */
function toggle(world: World, agent: AgentState, target: string): void {
  const object = world.objectIndex.get(target);
  const furniture = world.furnitureIndex(target);
  if (object === undefined && furniture === NONE) return;
  const states = object === undefined ? world.state.furnitureStates[furniture]! : world.state.objects[object]!.states;
  const state = Object.hasOwn(states, "is_powered_on") ? "is_powered_on" : "is_open";
  setState(world, agent, object === undefined ? { furniture } : { object }, state, !states[state]);
}

export const press: Skill<Pressing> = {
  name: "Press",
  kind: "press",
  walks: true,
  cost: 5,
  words: { verb: "press", past: "pressed", action: "press a control" },
  parameters: ["control"],
  description: "Walk to a control and press it. You keep it pressed until you Release it, walk or handle something.",
  start(world, agent, [name], ticks) {
    const { controls = [], senses } = world.scenario;
    const control = controls.findIndex((each) => each.name === name);
    const known = knownControls(world, agent);
    if (!known.includes(controls[control]!)) throw unknownThing("control", name!, sortedNames(known));
    const point = controlPoint(world.layout.plan, controls[control]!);
    if (agent.pressing !== control && !startApproach(world, agent, point, pressingReach(senses.reach))) {
      throw unreachable(world, agent, name!, point);
    }
    return { control, point, returns: 0, ticksLeft: ticks };
  },
  // Pressing the same control again must not let its door close in between.
  keepsHold: (agent, { control }) => agent.pressing === control,
  advance(world, agent, progress) {
    const { control, point } = progress;
    const { name, target } = world.scenario.controls![control]!;
    if (agent.walk) {
      const status = approach(world, agent, point);
      if (status !== "arrived") return status === "blocked" ? BLOCKED : undefined;
      agent.walk = null;
    }
    if (agent.givingWay?.trail.length) return undefined;
    const reach = pressingReach(world.scenario.senses.reach);
    if (!isWithin(world, agent, point, reach)) {
      if (progress.returns++ === MAX_RETURNS) return BLOCKED;
      if (startApproach(world, agent, point, reach)) return undefined;
      const { code, feedback } = unreachable(world, agent, name, point);
      return failed(code, feedback);
    }
    if (!face(world, agent, point[0], point[2]) || --progress.ticksLeft > 0) return undefined;
    releaseHold(world, agent);
    agent.pressing = control;
    world.emit({ type: "press", agent: world.agentName(agent), control: name, isPressed: true });
    if (target !== undefined) toggle(world, agent, target);
    return done(`You keep ${name} pressed.`);
  },
  options: ({ briefing, self }) =>
    sortedNames(briefing.cooperation?.controls ?? []).filter((name) => name !== self.pressing),
};
