// What each agent knows of a scenario's secrets at the start.
import type { Goal, Scenario, SceneAgent, Secret } from "./schema.js";

/** Whether the task has secrets. Nothing that a seat reads may then show the goal's progress, or name the task. */
export const hasSecrets = ({ secrets }: Pick<Scenario, "secrets">): boolean =>
  secrets !== undefined && secrets.length > 0;

export function secretsKnownTo({ secrets = [] }: Scenario, agent: string): Secret[] {
  return secrets.filter(({ knownTo }) => knownTo.includes(agent));
}

export function knowsEverySecret({ secrets = [] }: Scenario, agent: string): boolean {
  return secrets.every(({ knownTo }) => knownTo.includes(agent));
}

/** Whether some agent lacks a secret. A task may also have only secrets that all know, to tell everyone where things are. */
export const hasUnsharedSecrets = (scenario: Scenario): boolean =>
  scenario.agents.some(({ name }) => !knowsEverySecret(scenario, name));

/** Who knows a proposition of the goal, or a control's target. Undefined if it is no secret. */
export function knowersOf(
  { secrets = [] }: Pick<Scenario, "secrets">,
  subject: { proposition: number } | { control: string },
): string[] | undefined {
  const about = secrets.filter(({ propositions, controls }) =>
    "control" in subject ? controls?.includes(subject.control) : propositions?.includes(subject.proposition),
  );
  return about.length > 0 ? [...new Set(about.flatMap(({ knownTo }) => knownTo))] : undefined;
}

/** The indices of the propositions that an agent knows. */
export function propositionsKnownTo(scenario: Scenario, agent: string): number[] {
  return [...scenario.goal.propositions.keys()].filter(
    (proposition) => knowersOf(scenario, { proposition })?.includes(agent) ?? true,
  );
}

/** A goal with only some of its propositions. They are numbered anew, so that no gap shows where the others were. */
export function partOfGoal(goal: Goal, kept: readonly number[]): Goal {
  if (kept.length === goal.propositions.length) return goal;
  const isKept = (index: number): boolean => kept.includes(index);
  const renumbered = (indices: readonly number[]): number[] => indices.filter(isKept).map((i) => kept.indexOf(i));
  const dependencies = goal.dependencies
    .filter(({ on, propositions }) => on.every(isKept) && propositions.some(isKept))
    .map((each) => ({ ...each, on: renumbered(each.on), propositions: renumbered(each.propositions) }));
  const constraints = goal.constraints.flatMap((constraint): Goal["constraints"] => {
    if (constraint.type === "order") {
      const edges = constraint.edges.filter((edge) => edge.every(isKept));
      return edges.length > 0
        ? [{ type: "order", edges: edges.map(([a, b]) => [kept.indexOf(a), kept.indexOf(b)]) }]
        : [];
    }
    const propositions = renumbered(constraint.propositions);
    if (constraint.type === "terminal") return propositions.length > 0 ? [{ type: "terminal", propositions }] : [];
    const args = constraint.args.filter((_, place) => isKept(constraint.propositions[place]!));
    return propositions.length > 1 ? [{ type: constraint.type, propositions, args }] : [];
  });
  return { ...goal, propositions: kept.map((index) => goal.propositions[index]!), dependencies, constraints };
}

const withTexts = (instruction: string, secrets: readonly Secret[]): string =>
  [instruction, ...secrets.flatMap(({ text }) => text ?? [])].join(" ");

export function instructionOf(scenario: Scenario, agent: SceneAgent): string {
  return agent.instruction ?? withTexts(scenario.instruction, secretsKnownTo(scenario, agent.name));
}

/** The scenario in which these agents know every secret. */
export function withSecretsTold(scenario: Scenario, names: readonly string[]): Scenario {
  if (!scenario.secrets || names.length === 0) return scenario;
  const { secrets } = scenario;
  const agents = scenario.agents.map((agent) => {
    if (agent.instruction === undefined || !names.includes(agent.name)) return agent;
    const learned = secrets.filter(({ knownTo }) => !knownTo.includes(agent.name));
    return { ...agent, instruction: withTexts(agent.instruction, learned) };
  });
  return {
    ...scenario,
    agents,
    secrets: secrets.map((secret) => ({ ...secret, knownTo: [...new Set([...secret.knownTo, ...names])] })),
  };
}

/** The words of secrets say things like "only you know", which these put right. */
const SHARED = { knownTo: [], text: "This time, everyone has been told all of this." };

/** The scenario in which every agent knows every secret, and is told so. */
export function withSecretsShared(scenario: Scenario): Scenario {
  if (!hasUnsharedSecrets(scenario)) return scenario;
  const names = scenario.agents.map(({ name }) => name);
  return withSecretsTold({ ...scenario, secrets: [...scenario.secrets!, SHARED] }, names);
}
