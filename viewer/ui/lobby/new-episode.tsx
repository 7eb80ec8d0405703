// The lobby's form for starting an episode: the scenario, the task and who has each of its seats.
import { useSignal, useSignalEffect } from "@preact/signals";
import type { Lineup, Menu } from "../../../server/live/protocol.js";
import type { ServerConnection } from "../../api/connection.js";
import { takeSeat } from "../../live/player-session.js";
import { report } from "../../state/app.js";
import { Abilities } from "../components/abilities.js";
import { agentStyle } from "../components/widgets.js";

/** Special values of a seat's menu. They start with a space, so that they cannot clash with an agent's name. */
const [ME, NOBODY] = [" me", " nobody"];
const OPEN_SEATS = new Map([
  ["person", "Another person"],
  ["remote", "A remote agent"],
]);

/** An agent's name and body. Household tasks name their agents after their bodies. */
export const withBody = (name: string, body: string): string => (name === body ? name : `${name}, ${body}`);

/** The server's own team, with the player in the first seat that is meant for a person or a remote agent. */
function defaultTeam({ usual: { team } }: Menu): string[] {
  const own = Math.max(0, team.indexOf(team.includes("person") ? "person" : "remote"));
  const seats = team.map((name, seat) => (seat === own ? ME : name === "remote" ? "scripted" : name));
  return seats.length > 1 ? seats : [ME, "scripted"];
}

export function NewEpisodeForm({ menu, connection }: { menu: Menu; connection: ServerConnection }) {
  const task = useSignal<{ scenario: string; index?: number }>({ scenario: menu.usual.scenario });
  const lineup = useSignal<Lineup>();
  const refusal = useSignal("");
  const wanted = useSignal(defaultTeam(menu));
  const note = useSignal("");
  useSignalEffect(() => {
    if (connection.problem.value) return;
    const asked = task.value;
    const show = (found: Lineup | undefined, problem = ""): void => {
      if (task.value !== asked) return;
      lineup.value = found ?? lineup.value;
      refusal.value = problem;
    };
    connection.request("list", { lineup: asked }).then(
      (listed) => show(listed.lineup),
      (error: Error) => show(undefined, error.message),
    );
  });
  const { seats = [], agents = [] } = lineup.value ?? {};
  const team = wanted.value
    .slice(0, seats.length)
    .map((name) => (name === ME || agents.includes(name) ? name : "person"));
  const start = async (): Promise<void> => {
    const open = { ...task.value, team: team.map((name) => (name === ME ? "person" : name)) };
    if (team.includes(ME)) return takeSeat({ open, seat: team.indexOf(ME) });
    await connection.request("open", open);
    note.value = "Started. It is listed while it runs, and then among the saved episodes.";
  };
  const choose = (seat: number, name: string): void => {
    const others = team.map((each) => (each === ME && name === ME ? (team[seat] ?? "scripted") : each));
    wanted.value = others.toSpliced(seat, 1, ...(name === NOBODY ? [] : [name]));
  };
  return (
    <form
      class="card starter"
      onSubmit={(event) => {
        event.preventDefault();
        start().catch(report);
      }}
    >
      <h2>Start an episode</h2>
      <label>
        Scenario
        <select
          value={task.value.scenario}
          onChange={({ currentTarget }) => {
            task.value = { ...task.value, scenario: currentTarget.value };
          }}
        >
          {menu.scenarios.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
      <label>
        Task
        <input
          type="number"
          min={0}
          max={1e9}
          placeholder="The next one"
          onInput={({ currentTarget: { value, validity } }) => {
            if (validity.valid) task.value = { ...task.value, index: value === "" ? undefined : Number(value) };
          }}
        />
      </label>
      {[...team, NOBODY].slice(0, seats.length).map((chosen, seat) => (
        <label key={seat} style={agentStyle(seat)} class={chosen === NOBODY ? "faint" : ""}>
          <span class="seat">
            <span class="who">Seat {seat}</span>
            <small class="faint">{withBody(seats[seat]!.name, seats[seat]!.body)}</small>
          </span>
          <select value={chosen} onChange={({ currentTarget }) => choose(seat, currentTarget.value)}>
            <option value={ME}>Me</option>
            {agents.map((name) => (
              <option key={name} value={name}>
                {OPEN_SEATS.get(name) ?? name}
              </option>
            ))}
            {seat > 0 && <option value={NOBODY}>Nobody</option>}
          </select>
        </label>
      ))}
      <Abilities scenario={{ agents: seats }} />
      {refusal.value && <p class="bad">{refusal.value}</p>}
      <button type="submit" class="main" disabled={!lineup.value || refusal.value !== ""}>
        {team.includes(ME) || !lineup.value ? "Play" : "Start"}
      </button>
      {note.value && <p class="faint">{note.value}</p>}
    </form>
  );
}
