import { putIn as stow } from "../../world/handling.js";
import { done, heldObject, Refusal, type Skill } from "../skill.js";

export const putIn: Skill<{ object: number; container: number; ticksLeft: number }> = {
  name: "PutIn",
  kind: "stow",
  cost: "putIn",
  words: { action: "put something in your container", label: "Put" },
  parameters: ["object", "container"],
  description: "Put the object in one hand into the container in the other.",
  start(world, agent, [objectName, containerName], ticks) {
    const object = heldObject(world, agent, objectName!);
    const container = heldObject(world, agent, containerName!);
    const { capacity } = world.scenario.objects[container.index]!;
    if (capacity === 0) throw new Refusal("not_a_container", `${containerName} holds nothing. Find a container.`);
    if (world.scenario.objects[object.index]!.capacity > 0) {
      throw new Refusal("is_a_container", `${objectName} is a container and goes in nothing. Carry it in your hand.`);
    }
    if (container.contents.length >= capacity) {
      throw new Refusal("container_full", `${containerName} is full. Carry ${objectName} in your hand.`);
    }
    return { object: object.index, container: container.index, ticksLeft: ticks };
  },
  advance(world, agent, progress) {
    if (--progress.ticksLeft > 0) return undefined;
    const object = world.state.objects[progress.object]!;
    const container = world.state.objects[progress.container]!;
    stow(world, agent, object, container);
    return done(`${world.objectName(object)} is in ${world.objectName(container)}.`);
  },
  options({ objects, self }) {
    if (self.hands.includes(null)) return [];
    const held = objects.filter(({ heldBy, inside }) => heldBy === self.name && inside === null);
    const options: string[] = [];
    for (const container of held) {
      if (container.capacity === 0) continue;
      let space = container.capacity;
      for (const { inside } of objects) if (inside === container.name) space--;
      for (const { name, capacity } of held)
        if (space > 0 && capacity === 0) options.push(`${name}, ${container.name}`);
    }
    return options;
  },
};
