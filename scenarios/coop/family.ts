import { type Family, pooledFamily } from "../family.js";
import { coopHome } from "./houses.js";
import { carry, doors, handover, hard, relay, secretSides } from "./plans.js";
import { drawTask, type TaskKind } from "./task.js";

export const COOP_KINDS: Readonly<Record<string, TaskKind & { readonly description: string }>> = {
  "coop-v1": {
    description: "The benchmark of cooperation: a secret, and a handover, a load for two or a held door.",
    planners: { handover: handover(true), carry: carry(true), doors: doors(true) },
  },
  "coop-secret-v1": {
    description: "Each agent knows what has to be done in rooms that only the other may enter.",
    planners: { secret: secretSides },
  },
  "coop-handover-v1": {
    description: "Things must cross the border between two agents' rooms.",
    planners: { handover: handover(false) },
  },
  "coop-carry-v1": { description: "A load moves only while both agents carry it.", planners: { carry: carry(false) } },
  "coop-doors-v1": {
    description: "A door stays open only while the other agent holds a button.",
    planners: { doors: doors(false) },
  },
  "coop-relay-v1": {
    description: "Three or four agents pass secrets along a chain, through those who cannot use them.",
    planners: { relay },
  },
  "coop-hard-v1": {
    description: "Secrets, territories and a load or a door, with little talk and little time.",
    planners: hard,
    isHard: true,
  },
};

export const COOP_FAMILIES: readonly Family[] = Object.entries(COOP_KINDS).map(([name, kind]) =>
  pooledFamily({
    name,
    description: kind.description,
    home: (ownName) => coopHome(name, ownName),
    task: (id, home) => drawTask(id, home, kind),
  }),
);
