import { type GoalDraft, newObjectSet, type ObjectSet } from "../draft.js";
import { mayHaveSeveral } from "../themes.js";
import { about, askForFloor, askToPlace, type Chore, drawSingles } from "./moving.js";

/** The slots to reserve for objects that must end up together. The extra ones stop the first from crowding out the last. */
const slotsWithSpare = (count: number): number => 2 * count - 1;

function keepApart(objectSets: readonly ObjectSet[]): void {
  for (const objectSet of objectSets) objectSet.apartFrom.push(...objectSets.filter((other) => other !== objectSet));
}

/** A chore that puts `count` objects on one piece of furniture, plus whatever `arrange` asks of them there. */
function onOnePiece(
  count: number,
  arrange: (draft: GoalDraft, objectSets: readonly ObjectSet[], placed: readonly number[]) => number[],
): Chore {
  return (draft, theme) => {
    const objectSets = drawSingles(draft, theme, count);
    const room = slotsWithSpare(count);
    const places = draft.findDestination(theme, { relation: "on", room });
    if (!objectSets || !places) return undefined;
    draft.objectSets.push(...objectSets);
    keepApart(objectSets);
    const placed = askToPlace(draft, objectSets, places, room);
    if (places.length > 1) draft.compare("same", placed, "targets");
    return [...placed, ...arrange(draft, objectSets, placed)];
  };
}

const inRow = (count: number): Chore =>
  onOnePiece(count, (draft, objectSets, placed) =>
    objectSets.slice(1).map((objectSet, i) => {
      const beside = draft.ask({ predicate: "is_next_to", ...about(objectSet), targets: objectSets[i]!.names });
      draft.depend([beside], "while_satisfied", placed.slice(i, i + 2));
      return beside;
    }),
  );

export const sideBySide = inRow(2);
export const rowOfThree = inRow(3);

export const cluster = onOnePiece(3, (draft, objectSets, placed) => {
  const grouped = draft.ask({ predicate: "is_clustered", groups: objectSets.map(about) });
  draft.depend([grouped], "while_satisfied", placed);
  return [grouped];
});

/** A chore that puts one object next to another, which stays where it is. */
export const besideObject: Chore = (draft, theme) => {
  const objectSets = drawSingles(draft, theme, 2);
  const room = slotsWithSpare(2);
  const places = draft.findDestination(theme, { relation: "on", room, choice: false });
  if (!objectSets || !places) return undefined;
  const [anchor, moved] = objectSets as [ObjectSet, ObjectSet];
  anchor.startsOn = places[0]!;
  draft.reserve(places, room);
  draft.objectSets.push(...objectSets);
  keepApart(objectSets);
  return [draft.ask({ predicate: "is_next_to", ...about(moved), targets: anchor.names })];
};

export const besideFurniture: Chore = (draft, theme) => {
  const { home, random } = draft;
  const isTaken = (piece: unknown): boolean =>
    draft.objectSets.some(({ apartFrom }) => apartFrom.some((one) => one === piece));
  const landmarks = home.landmarks.filter((piece) => theme.rooms.includes(home.roomTypeOf(piece)) && !isTaken(piece));
  const [objectSet] = drawSingles(draft, theme, 1) ?? [];
  if (!theme.floor || !objectSet || landmarks.length === 0) return undefined;
  const landmark = random.pick(landmarks);
  draft.objectSets.push(objectSet);
  objectSet.apartFrom.push(landmark);
  const onFloor = askForFloor(draft, objectSet);
  const beside = draft.ask({ predicate: "is_next_to", ...about(objectSet), targets: [landmark.name] });
  draft.depend([beside], "while_satisfied", [onFloor]);
  return [onFloor, beside];
};

const spreadOut =
  (type: "same" | "different"): Chore =>
  (draft, theme) => {
    const objectSets = drawSingles(draft, theme, 2);
    const room = type === "same" ? 2 : 1;
    const places = draft.findDestination(theme, { relation: "on", room, choice: true });
    if (!objectSets || !places) return undefined;
    draft.objectSets.push(...objectSets);
    const placed = askToPlace(draft, objectSets, places, room);
    draft.compare(type, placed, "targets");
    return placed;
  };

export const onSamePiece = spreadOut("same");
export const onDifferentPieces = spreadOut("different");

/** A chore that puts two objects of one class on the same piece, out of a choice of pieces. */
export const pairOnSamePiece: Chore = (draft, theme) => {
  const kind = draft.unusedKinds(theme).find(mayHaveSeveral);
  const places = draft.findDestination(theme, { relation: "on", room: 2, choice: true });
  if (!kind || !places) return undefined;
  const objectSet = newObjectSet(kind, [draft.random.integer(2, 3), 2]);
  draft.objectSets.push(objectSet);
  return askToPlace(draft, [objectSet], places, 2, true);
};
