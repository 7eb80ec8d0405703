// The runs that pair each agent with each other one.
import { isStudied, isTeamFile } from "../../server/formats/agent-names.js";
import { type GroupRequest, planGroup, planTasks, type RunGroup } from "../../server/runs/group.js";
import { recordOfSeat } from "../../server/runs/plan.js";
import type { Seat } from "../../server/team/seat.js";
import { seatsOf } from "../../server/team/seats.js";
import { InputError } from "../../sim/errors.js";
import { namesOf } from "./table.js";

/** A seat for each agent. As in a team, --harness and --laws are for the agents under study, if there are any. */
function agentsOf(names: readonly string[], request: GroupRequest): Seat[] {
  if (names.length === 1 && isTeamFile(names[0]!)) return seatsOf({ ...request, team: names });
  const hasStudied = names.some((policy) => isStudied({ policy }));
  return names.flatMap((policy) => {
    const isPartner = hasStudied && !isStudied({ policy });
    return seatsOf(isPartner ? { team: [policy] } : { ...request, team: [policy] });
  });
}

/** Plans a run for each ordered pair of agents. In tasks with more than two seats, the second agent takes the rest. */
export async function planCrossPlay(names: readonly string[], request: GroupRequest): Promise<RunGroup> {
  const agents = agentsOf(names, request);
  const labels = [...namesOf(agents.map(recordOfSeat)).values()];
  if (labels.length < 2 || labels.length < agents.length) {
    throw new InputError("Give --agents two or more agents, each once, as in scripted,silent.");
  }
  // The default team tells how many seats the tasks have.
  const base = await planTasks({ ...request, track: undefined, harness: undefined, laws: undefined });
  const partners = base.team.length - 1;
  if (partners === 0)
    throw new InputError(`${request.scenario} has a place for only one agent, so there are no pairings.`);
  const members = agents.flatMap((first, a) =>
    agents.map((second, b) => ({
      name: `${labels[a]}_${labels[b]}`,
      seats: [first, ...Array<Seat>(partners).fill(second)],
    })),
  );
  return planGroup("cross-play", request, base, members);
}
