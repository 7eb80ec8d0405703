import { type Draft, type Lot, newLot } from "../draft.js";
import { comesInNumbers } from "../errands.js";
import { about, askForFloor, askToPlace, type Chore, drawSingles } from "./moving.js";

/** Things that must end up near each other get room to spare, so that the first cannot crowd out the last. */
const withElbowRoom = (count: number): number => 2 * count - 1;

function keepApart(lots: readonly Lot[]): void {
  for (const lot of lots) lot.apartFrom.push(...lots.filter((other) => other !== lot));
}

/** Single objects on one piece of furniture, and then whatever `arrange` asks of them there. */
function onOnePiece(
  count: number,
  arrange: (draft: Draft, lots: readonly Lot[], placed: readonly number[]) => number[],
): Chore {
  return (draft, errand) => {
    const lots = drawSingles(draft, errand, count);
    const room = withElbowRoom(count);
    const places = draft.findDestination(errand, { relation: "on", room });
    if (!lots || !places) return undefined;
    draft.lots.push(...lots);
    keepApart(lots);
    const placed = askToPlace(draft, lots, places, room);
    if (places.length > 1) draft.tie("same", placed, "targets");
    return [...placed, ...arrange(draft, lots, placed)];
  };
}

const inRow = (count: number): Chore =>
  onOnePiece(count, (draft, lots, placed) =>
    lots.slice(1).map((lot, i) => {
      const beside = draft.ask({ predicate: "is_next_to", ...about(lot), targets: lots[i]!.names });
      draft.depend([beside], "while_satisfied", placed.slice(i, i + 2));
      return beside;
    }),
  );

export const sideBySide = inRow(2);
export const rowOfThree = inRow(3);

export const cluster = onOnePiece(3, (draft, lots, placed) => {
  const grouped = draft.ask({ predicate: "is_clustered", groups: lots.map(about) });
  draft.depend([grouped], "while_satisfied", placed);
  return [grouped];
});

/** Next to an object that the goal leaves where it is. */
export const besideObject: Chore = (draft, errand) => {
  const lots = drawSingles(draft, errand, 2);
  const room = withElbowRoom(2);
  const places = draft.findDestination(errand, { relation: "on", room, choice: false });
  if (!lots || !places) return undefined;
  const [anchor, moved] = lots as [Lot, Lot];
  anchor.startsOn = places[0]!;
  draft.reserve(places, room);
  draft.lots.push(...lots);
  keepApart(lots);
  return [draft.ask({ predicate: "is_next_to", ...about(moved), targets: anchor.names })];
};

export const besideFurniture: Chore = (draft, errand) => {
  const { home, random } = draft;
  const isTaken = (piece: unknown): boolean =>
    draft.lots.some(({ apartFrom }) => apartFrom.some((one) => one === piece));
  const landmarks = home.landmarks.filter((piece) => errand.rooms.includes(home.roomTypeOf(piece)) && !isTaken(piece));
  const [lot] = drawSingles(draft, errand, 1) ?? [];
  if (!errand.floor || !lot || landmarks.length === 0) return undefined;
  const landmark = random.pick(landmarks);
  draft.lots.push(lot);
  lot.apartFrom.push(landmark);
  const onFloor = askForFloor(draft, lot);
  const beside = draft.ask({ predicate: "is_next_to", ...about(lot), targets: [landmark.name] });
  draft.depend([beside], "while_satisfied", [onFloor]);
  return [onFloor, beside];
};

const spreadOut =
  (type: "same" | "different"): Chore =>
  (draft, errand) => {
    const lots = drawSingles(draft, errand, 2);
    const room = type === "same" ? 2 : 1;
    const places = draft.findDestination(errand, { relation: "on", room, choice: true });
    if (!lots || !places) return undefined;
    draft.lots.push(...lots);
    const placed = askToPlace(draft, lots, places, room);
    draft.tie(type, placed, "targets");
    return placed;
  };

export const onSamePiece = spreadOut("same");
export const onDifferentPieces = spreadOut("different");

/** Two of a class, on whichever piece the first goes on. */
export const pairOnSamePiece: Chore = (draft, errand) => {
  const kind = draft.unusedKinds(errand).find(comesInNumbers);
  const places = draft.findDestination(errand, { relation: "on", room: 2, choice: true });
  if (!kind || !places) return undefined;
  const lot = newLot(kind, [draft.random.integer(2, 3), 2]);
  draft.lots.push(lot);
  return askToPlace(draft, [lot], places, 2, true);
};
