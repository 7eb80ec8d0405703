// Pairs of tasks that one seat must not be able to tell apart, and a player for that seat.
import { COOP_KINDS } from "../../scenarios/coop/family.js";
import { coopHome } from "../../scenarios/coop/houses.js";
import { drawTask } from "../../scenarios/coop/task.js";
import { Random } from "../../sim/random.js";
import type { Scenario } from "../../sim/scenario/schema.js";

const draw = (family: string, index: number, secretSeed = 0) =>
  drawTask(`${family}-val-${index}`, coopHome(family, `${family}-val-house-000`), COOP_KINDS[family], secretSeed);

/** One of the seats that lack some secret. Which one varies with the index. */
export function uninformedSeat(family: string, index: number): number {
  const { agents, secrets } = draw(family, index);
  const seats = [...agents.keys()].filter((seat) =>
    secrets.some(({ knownTo }) => !knownTo.includes(agents[seat].name)),
  );
  return seats[Random.of("seat", index).integer(0, seats.length - 1)];
}

/** A task with the secrets that `seat` knows from `first`, and all others from `second`. */
function spliced(first: Scenario, second: Scenario, seat: number): Scenario {
  const isKnown = ({ knownTo }) => knownTo.includes(first.agents[seat].name);
  const inSecrets = first.secrets.flatMap(({ propositions = [] }) => propositions);
  const propositions = first.goal.propositions.filter((_, index) => !inSecrets.includes(index));
  const from = (task: Scenario) => (secret) => ({
    ...secret,
    propositions: secret.propositions?.map((index) => propositions.push(task.goal.propositions[index]) - 1),
  });
  // The partner's come first, so that a change in their number would shift the seat's own.
  const secrets = [
    ...second.secrets.filter((secret) => !isKnown(secret)).map(from(second)),
    ...first.secrets.filter(isKnown).map(from(first)),
  ];
  const { controls } = first.secrets.some((secret) => secret.controls && isKnown(secret)) ? first : second;
  const constraints = [{ type: "terminal", propositions: [...propositions.keys()] }];
  return { ...second, secrets, controls, goal: { ...first.goal, propositions, constraints } };
}

/** Two tasks of a coop family that differ only in their ids, tags and the secrets that `seat` does not know. */
export function twins(family: string, index: number, seat: number): [Scenario, Scenario] {
  const own = draw(family, index);
  const first = spliced(own, own, seat);
  for (let secretSeed = 1; ; secretSeed++) {
    const second = spliced(own, draw(family, index, secretSeed), seat);
    if (JSON.stringify([second.goal, second.controls]) !== JSON.stringify([first.goal, first.controls]))
      return [first, { ...second, id: "another-task", tags: { task: "another" } }];
  }
}

/**
 * Makes a player that searches its rooms, does what its partners' secrets ask for in `task`, talks, and then tries some
 * options at random. It presses no button, since what a button does may rightly show.
 */
export function guesser(task: Scenario, seat: number): (turn: { doing?: string | null; options: string[] }) => string {
  const { name, territory = task.house.rooms.map((room) => room.name) } = task.agents[seat];
  const hidden = task.secrets.flatMap(({ knownTo, propositions = [] }) => (knownTo.includes(name) ? [] : propositions));
  const moves = hidden.map((index) => task.goal.propositions[index]);
  const plan = [
    ...territory.map((room) => `Explore[${room}]`),
    ...moves.map(({ objects, targets }) => `Rearrange[${objects[0]}, on, ${targets[0]}]`),
    ...task.objects.slice(0, 6).map((object) => `Talk[Please bring me the ${object.class.replace("_", " ")}.]`),
    ...Array(8).fill(undefined),
  ];
  const random = Random.of("guesser");
  return ({ doing, options }) => {
    if (doing) return "Continue[]";
    if (plan.length === 0) return "Done[]";
    return plan.shift() ?? random.pick(["Wait[]", ...options.filter((option) => !/^(Done|Press)/.test(option))]);
  };
}
