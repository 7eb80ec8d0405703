// The two kinds of agent that a client can seat: a function of a turn, and a member with its own harness.

import { ask } from "../../agents/batching.js";
import { checked } from "../../agents/checked.js";
import { beginTurn, freshControllerState } from "../../agents/controller.js";
import type { ControllerState } from "../../agents/controller-state.js";
import type { Harness } from "../../agents/harness/schema.js";
import { parseHarness } from "../../agents/harness/shipped.js";
import { checkMembers, checkTeam, type Member } from "../../agents/team.js";
import { loadVision } from "../../agents/vision/load.js";
import { InputError, quote } from "../../sim/errors.js";
import type { DecisionNotes } from "../../sim/replay/format.js";
import { hasMoves } from "../../sim/scenario/moves.js";
import { MAX_COMMAND_LENGTH } from "../../sim/skills/command.js";
import type { Player, Seating, Turn } from "../live/protocol.js";

type AgentNotes = Pick<
  DecisionNotes,
  "probabilities" | "policyVersion" | "system" | "prompt" | "reply" | "reasoning" | "tokens"
>;
type AgentOutput = string | ({ readonly command: string } & AgentNotes);

/** An agent as a function. It returns a command, alone or with notes for the viewer's inspector. */
export type Agent = (turn: Turn, seating: Seating) => AgentOutput | Promise<AgentOutput>;

/** @internal */
export interface AgentAnswer {
  readonly command: string;
  readonly notes?: DecisionNotes;
}

/** @internal One seat's player, for one episode. */
export interface AgentRunner {
  readonly player: Player;
  /** The camera that the player needs, if it may differ from that of the seat's harness. */
  readonly camera?: Harness["camera"];
  answer(turn: Turn, seating: Seating): Promise<AgentAnswer>;
}

/** Cuts a command to one character over the limit: the simulator still refuses it, and the message stays small. */
const clipped = (command: string): string => command.slice(0, MAX_COMMAND_LENGTH + 1);

function functionRunner(agent: Agent, name: string): AgentRunner {
  return {
    player: { name },
    async answer(turn, seating) {
      const given = await agent(turn, seating);
      if (typeof given === "string") return { command: clipped(given) };
      if (typeof given?.command !== "string")
        throw new InputError(`${name} must give a command as text, or { command }.`);
      const { command, ...notes } = given;
      return { command: clipped(command), notes };
    },
  };
}

function requireFit(member: Member, { track, conditions, sight, briefing }: Seating): void {
  checkTeam([member], track, conditions);
  if (member.sight === "full" && sight !== "full") {
    throw new InputError(`${member.name} sees everything, and this seat does not. Open the episode with --sight full.`);
  }
  if (member.moves && !hasMoves(briefing)) {
    throw new InputError(`${member.name} steps and turns, and this seat cannot. Open the episode with --moves.`);
  }
  const { informants = [], linkInformants = [] } = briefing.cooperation ?? {};
  if (member.knowsSecrets && informants.length + linkInformants.length > 0) {
    throw new InputError(
      `${member.name} knows every secret, and this seat does not. Open the episode with --share-secrets.`,
    );
  }
  if (member.harness.control && conditions?.control !== "centralised") {
    throw new InputError(`The harness ${quote(member.harness.name)} needs an episode with --control centralised.`);
  }
}

/** @internal Runs a member exactly as the server would, under its `own` harness or else the seat's. */
export function harnessRunner(
  name: string,
  own: Harness | undefined,
  under: (harness: Harness) => Promise<Member>,
  camera: Harness["camera"],
): AgentRunner {
  let seated: { readonly member: Member; readonly state: ControllerState } | undefined;
  return {
    player: { name, runsHarness: true, harness: own && { name: own.name, laws: own.laws.map(({ text }) => text) } },
    camera,
    async answer({ observation, team, picture }, seating) {
      // An agent that takes over in mid-episode gets the earlier messages with its first observation.
      const messages = seated ? observation.messages : [...seating.heard, ...observation.messages];
      if (!seated) {
        const member = await under(own ?? parseHarness(seating.harness));
        requireFit(member, seating);
        const { fieldOfView } = seating.briefing.senses;
        if ((camera?.fieldOfView ?? 0) > fieldOfView)
          throw new InputError(`${name} needs a camera wider than this task's ${fieldOfView}°, which no client gets.`);
        const { seed, random, seat, playsAsV1 } = seating;
        seated = {
          member,
          state: { ...freshControllerState(0, seat, playsAsV1), seed, random: Int32Array.from(random) },
        };
      }
      const { member, state } = seated;
      const turn = beginTurn(state, member.harness, { ...observation, messages });
      if (picture && member.harness.camera) (await loadVision()).addPicture(turn.decision, state, picture);
      const { command, notes } = turn.conclude(
        turn.automatic
          ? { command: turn.automatic }
          : await ask(checked(name, member.policy), { ...turn.decision, team }),
      );
      return { command: clipped(command), notes };
    },
  };
}

/** @internal */
export function runnerOf(agent: Agent | Member, name = "agent"): AgentRunner {
  if (typeof agent === "function") return functionRunner(agent, name);
  checkMembers([agent]);
  return harnessRunner(agent.name, agent.harness, async () => agent, agent.harness.camera);
}
