import type { RoomType } from "../catalogue/furniture.js";
import type { Range } from "../house/plots.js";

export interface TransportSettings {
  name: string;
  description: string;
  /** The rooms that every house has. Exactly one is a bedroom. */
  rooms: readonly RoomType[];
  /** A house also has `extraRoomCount` of these, each entry at most once. */
  extraRooms: readonly RoomType[];
  extraRoomCount: Range;
  /** Metres across a room. */
  roomSpan: Range;
  targets: number;
  /** How many rooms hold the targets. If left out, any room of a fitting type may. */
  targetRooms?: Range;
  /** A task has one of these numbers of containers, each entry as likely as the next. */
  containers: readonly number[];
  /**
   * How many objects of the other theme are placed as distractors. That theme's containers are placed too, as many as
   * the task's own, but cannot hold anything.
   */
  distractors: number;
  ticks: number;
}

const times = (count: number, type: RoomType): RoomType[] => Array.from({ length: count }, () => type);

/** Changing a number here changes the tasks, so a released family gets a new entry with the next version instead. */
export const TRANSPORT_SETTINGS: readonly TransportSettings[] = [
  {
    name: "transport-v1",
    description: "Carry 10 things to the bed in a house of 6 to 8 rooms, as in TDW-MAT.",
    rooms: ["bedroom", "kitchen", "office", ...times(3, "living_room")],
    extraRooms: ["hallway", "living_room", "office"],
    extraRoomCount: [0, 2],
    roomSpan: [4, 7],
    targets: 10,
    containers: [5, 5, 5, 5, 5, 4, 2, 2, 2, 2, 2, 1],
    distractors: 10,
    ticks: 3000,
  },
  {
    name: "transport-small-v1",
    description: "Carry 4 things to the bed in a flat of 3 or 4 small rooms, for quick training.",
    rooms: ["bedroom", "living_room"],
    extraRooms: ["kitchen", "office"],
    extraRoomCount: [1, 2],
    roomSpan: [3.6, 5],
    targets: 4,
    containers: [1, 2],
    distractors: 2,
    ticks: 600,
  },
  {
    name: "transport-large-v1",
    description: "Carry 12 things to the bed in a house of 14 to 18 rooms, most of which hold none, with little time.",
    rooms: [
      "bedroom",
      "kitchen",
      "dining_room",
      "bathroom",
      ...times(2, "hallway"),
      ...times(5, "living_room"),
      ...times(3, "office"),
    ],
    extraRooms: ["kitchen", "dining_room", "bathroom", "living_room", ...times(2, "office")],
    extraRoomCount: [0, 4],
    roomSpan: [4, 7],
    targets: 12,
    targetRooms: [2, 2],
    containers: [4, 5],
    distractors: 10,
    ticks: 1750,
  },
];
