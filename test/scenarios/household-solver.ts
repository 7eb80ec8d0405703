// A plain solution for any generated household task, to show that there is one.
import type { Proposition, Scenario } from "../../sim/scenario/schema.js";
import { supportOf } from "./household-faults.js";

const STATE_SKILLS: Record<string, string> = {
  is_clean: "Clean",
  is_filled: "Fill",
  is_empty: "Pour",
  is_powered_on: "PowerOn",
  is_powered_off: "PowerOff",
};

/** Commands with which a human who sees everything meets the goal alone, one proposition after another. */
export function solutionOf({ house, objects, goal }: Scenario): string[] {
  const { propositions, constraints } = goal;
  const sink = house.furniture.find(({ faucet }) => faucet)!;
  const roomOf = (name: string): string | undefined => house.furniture.find((piece) => piece.name === name)?.room;
  const about = (predicate: string, name: string): Proposition | undefined =>
    propositions.find((one) => one.predicate === predicate && one.objects.includes(name));
  const commands: string[] = [];
  const opened = new Set<string>();
  const open = (piece: string | undefined): void => {
    if (!piece || opened.has(piece)) return;
    opened.add(piece);
    commands.push(`Navigate[${piece}]`, `Open[${piece}]`);
  };
  const moved = new Set<string>();
  const move = (name: string, relation: string, site: string): void => {
    const members = propositions.flatMap(({ groups }) =>
      groups?.some((group) => group.objects[0] === name) ? groups : [],
    );
    const neighbour = members.map((group) => group.objects[0]!).findLast((other) => moved.has(other));
    const reference = about("is_next_to", name)?.targets[0] ?? neighbour;
    commands.push(`Rearrange[${name}, ${relation}, ${site}${reference ? `, next_to, ${reference}` : ""}]`);
    moved.add(name);
  };

  propositions.forEach(({ predicate, objects: names, targets, number }, index) => {
    const apart = constraints.flatMap((rule) => (rule.type === "different" ? [rule.propositions.indexOf(index)] : []));
    const target = targets[Math.max(0, ...apart)]!;
    for (const name of names.slice(0, number)) {
      const object = objects.find((one) => one.name === name);
      const skill = STATE_SKILLS[predicate];
      open(object?.within);
      if (skill === "Fill" || skill === "Pour" || (skill === "Clean" && object?.needsWashing)) {
        commands.push(`Navigate[${name}]`, `Pick[${name}]`, `Navigate[${sink.name}]`);
        commands.push(`${skill}[${skill === "Pour" ? sink.name : name}]`, `Rearrange[${name}, on, floor_${sink.room}]`);
      } else if (skill) commands.push(`Navigate[${name}]`, `${skill}[${name}]`);
      else if (predicate === "is_on_top") move(name, "on", target);
      else if (predicate === "is_inside") {
        open(target);
        move(name, "within", target);
      } else if (predicate === "is_in_room") move(name, "on", `floor_${target}`);
      else if (predicate === "is_next_to" && !moved.has(name)) {
        const anchor = objects.find((one) => one.name === target);
        move(name, "on", anchor ? supportOf(house, anchor)! : `floor_${roomOf(target)}`);
      }
    }
  });
  return commands;
}
