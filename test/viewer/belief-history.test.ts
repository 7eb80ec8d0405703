import { expect, it } from "vitest";
import { BeliefHistory } from "../../viewer/replay/belief-history.js";

it("an agent's beliefs lose a report that is denied, and a request that is cancelled", () => {
  const heard = [
    { kind: "found", room: "kitchen" },
    { kind: "request" },
    { kind: "absent", room: "hall" },
    { kind: "absent", room: "kitchen" },
    { kind: "cancel" },
    { kind: "found", room: "kitchen" },
  ];
  const decisions = heard.map((told, tick) => ({ tick, sees: [], heard: [{ from: "Ann", subject: "mug", ...told }] }));
  const history = new BeliefHistory({ objects: [], furniture: [], rooms: [] }, decisions);
  expect(heard.map((_, tick) => history.at(tick).reported.length)).toEqual([1, 1, 1, 0, 0, 1]);
  expect(heard.map((_, tick) => history.at(tick).requests.length)).toEqual([0, 1, 1, 1, 0, 0]);
});
