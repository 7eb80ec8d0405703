import { walkOn } from "../../motion/walking.js";
import { isInDropOff } from "../../world/drop-off.js";
import { NONE } from "../../world/state.js";
import { approachFurniture, startApproachingFurniture } from "../approach.js";
import { territoryRefusal } from "../borders.js";
import { type Lowering, lower } from "../lowering.js";
import { BLOCKED, done, failed, heldNames, noWayTo, offerIf, Refusal, type Skill } from "../skill.js";

export const deliver: Skill<Lowering & { load: number[] }> = {
  name: "Deliver",
  kind: "deliver",
  walks: true,
  words: { action: "go to the drop-off" },
  parameters: [],
  description: "Carry all that you hold to the drop-off, once you have seen it, and put it down there.",
  start(world, agent) {
    const { dropOff } = world;
    if (!dropOff) throw new Refusal("no_drop_off", "This task has no drop-off. Put things down another way.");
    const kind = world.scenario.house.furniture[dropOff.furniture]!.class;
    if (!agent.knowledge.furniture[dropOff.furniture]) {
      throw new Refusal("not_found", `You have not seen the ${kind} yet. Explore to find it.`);
    }
    const queue = agent.hands.filter((held) => held !== NONE);
    if (queue.length === 0) throw new Refusal("not_holding", "Your hands are empty. Grasp something first.");
    const refusal = territoryRefusal(world, agent, `The ${kind}`, dropOff.room);
    if (refusal) throw refusal;
    if (!startApproachingFurniture(world, agent, dropOff.furniture)) throw noWayTo(`the ${kind}`);
    const load = queue.flatMap((held) => [held, ...world.state.objects[held]!.contents]);
    return { queue, ticks: 0, load };
  },
  advance(world, agent, progress) {
    const { box, furniture } = world.dropOff!;
    if (agent.walk) {
      const status = isInDropOff(world, agent.x, agent.z)
        ? approachFurniture(world, agent, furniture)
        : walkOn(world, agent);
      if (status !== "arrived") return status === "blocked" ? BLOCKED : undefined;
      agent.walk = null;
    }
    if (!lower(world, agent, progress, box)) return undefined;
    const isShort = progress.load.some((index) => world.wanted[index] && !world.state.objects[index]!.delivered);
    return isShort
      ? failed(
          "no_room",
          "You have put your load down, but found no room in the drop-off itself. Try from another side.",
        )
      : done("You have put your load down at the drop-off.");
  },
  options: (observation) =>
    offerIf(heldNames(observation).length > 0 && observation.furniture.some(({ isDropOff }) => isDropOff)),
};
