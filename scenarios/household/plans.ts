import {
  besideFurniture,
  besideObject,
  cluster,
  onDifferentPieces,
  onSamePiece,
  pairOnSamePiece,
  rowOfThree,
  sideBySide,
} from "./chores/arranging.js";
import { type Chore, moveTwice, putAway, putOn, putOnFloor, takeToRoom } from "./chores/moving.js";
import {
  CLEAN,
  EMPTY,
  FILL,
  type Ordering,
  prepareAndPlace,
  SWITCH_OFF,
  SWITCH_ON,
  tendFurniture,
  wipeAndLay,
} from "./chores/tending.js";
import type { GoalDraft } from "./draft.js";
import { CHORE_THEMES } from "./themes.js";

/** Chores to draw from, each entry as likely as the next. */
type ChorePool = readonly Chore[];

const pool = (...shares: [number, Chore][]): ChorePool =>
  shares.flatMap(([count, chore]) => Array<Chore>(count).fill(chore));

const MOVING = pool([17, putOn], [5, takeToRoom], [2, putAway], [1, putOnFloor]);

const ARRANGING = pool(
  [9, sideBySide],
  [3, rowOfThree],
  [2, cluster],
  [2, besideObject],
  [1, besideFurniture],
  [1, onSamePiece],
  [2, onDifferentPieces],
  [1, pairOnSamePiece],
);

const preparing = (ordering: Ordering): ChorePool =>
  pool(
    [8, prepareAndPlace(CLEAN, ordering)],
    [5, prepareAndPlace(FILL, ordering)],
    [1, prepareAndPlace(EMPTY, ordering)],
    [2, prepareAndPlace(SWITCH_ON, ordering)],
    [1, prepareAndPlace(SWITCH_OFF, ordering)],
    [3, wipeAndLay(ordering)],
  );

const PREPARING = preparing("unordered");
const PREPARING_IN_ORDER = preparing("ordered");
const TENDING = pool([2, tendFurniture(CLEAN)], [3, tendFurniture(SWITCH_ON)], [1, tendFurniture(SWITCH_OFF)]);

/** Chores are added until a goal has about this many propositions. */
const GOAL_SIZES = [3, 4, 4, 5, 5];
/** The share of sequences in which a step done early is not a failure, and counts once the earlier steps are done. */
const FORGIVING_CHANCE = 0.2;

/** Adds one chore from the pool, on a theme that suits it. */
function add(draft: GoalDraft, chores: ChorePool): number[] {
  for (const chore of draft.random.shuffled(chores)) {
    for (const theme of draft.random.shuffled(CHORE_THEMES)) {
      const added = chore(draft, theme);
      if (added) return added;
    }
  }
  throw new RangeError(`${draft.home.house.name} has no room for another chore.`);
}

function fillUp(draft: GoalDraft, ...pools: ChorePool[]): void {
  const enough = draft.random.pick(GOAL_SIZES);
  while (draft.size < enough) add(draft, draft.random.pick(pools));
}

/** One chore from each pool, one after another. */
function inTurn(draft: GoalDraft, pools: readonly ChorePool[]): void {
  const isForgiving = draft.random.chance(FORGIVING_CHANCE);
  let before: number[] = [];
  for (const chores of pools) {
    const stage = add(draft, chores);
    if (isForgiving && before.length > 0) draft.depend(stage, "after_satisfied", before);
    else draft.order(before, stage);
    before = stage;
  }
}

/** How to draw the goal of each type of task. */
export const PLANS = {
  rearrange: (draft) => fillUp(draft, MOVING),
  spatial(draft) {
    add(draft, ARRANGING);
    fillUp(draft, ARRANGING, MOVING);
  },
  temporal(draft) {
    if (draft.random.chance(0.3)) {
      add(draft, [moveTwice]);
      fillUp(draft, MOVING);
    } else inTurn(draft, draft.random.chance(0.2) ? [MOVING, MOVING, MOVING] : [MOVING, MOVING]);
  },
  heterogeneous(draft) {
    add(draft, PREPARING);
    fillUp(draft, PREPARING, TENDING, MOVING);
  },
  "spatial+temporal": (draft) => inTurn(draft, draft.random.shuffled([ARRANGING, MOVING])),
  "spatial+heterogeneous"(draft) {
    for (const chores of draft.random.shuffled([ARRANGING, draft.random.pick([PREPARING, TENDING])]))
      add(draft, chores);
  },
  "temporal+heterogeneous"(draft) {
    if (draft.random.chance(0.75)) {
      add(draft, PREPARING_IN_ORDER);
      fillUp(draft, TENDING, MOVING);
    } else inTurn(draft, draft.random.shuffled([MOVING, TENDING]));
  },
  "spatial+temporal+heterogeneous": (draft) =>
    inTurn(draft, draft.random.shuffled([ARRANGING, draft.random.pick([PREPARING, TENDING])])),
} satisfies Record<string, (draft: GoalDraft) => void>;

export type TaskType = keyof typeof PLANS;
