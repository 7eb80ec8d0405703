// Checks of territories, doors and controls.
import { usesCooperation } from "../cooperation.js";
import { quote } from "../errors.js";
import { FloorPlan } from "../house/floor-plan.js";
import { doorBox, passagesOf, roomsReachedFrom } from "../house/passages.js";
import { boxOf } from "../house/placement.js";
import { WALL_THICKNESS } from "../house/walls.js";
import type { Names } from "../scenario/names.js";
import type { Path, ProblemList } from "../scenario/problem-list.js";
import { AGENT_RADIUS, type Scenario } from "../scenario/schema.js";

const TOLERANCE = 1e-6;

function checkDoors({ doors = [], house }: Scenario, names: Names, found: ProblemList): void {
  doors.forEach(({ name, doorway, opensBy, key, isOpen }, index) => {
    const at = (field: string): Path => ["doors", index, field];
    const rival = doors.slice(0, index).find((other) => other.doorway === doorway);
    if (doorway >= house.doorways.length) {
      found.add(at("doorway"), `The house has no doorway ${doorway}. It has ${house.doorways.length}, counted from 0.`);
    } else if (rival) {
      found.add(at("doorway"), `${quote(rival.name)} is already in that doorway. Choose another.`);
    }
    if (key === undefined) {
      if (opensBy === "key") found.add(at("key"), `${quote(name)} opens by key. Name the object that is its key.`);
    } else if (opensBy !== "key") {
      found.add(at("key"), `${quote(name)} opens by ${opensBy}, so it takes no key. Give it "opensBy: key".`);
    } else if (!names.objects.has(key)) {
      found.addUnknown(at("key"), "object", key, names.objects);
    }
    if (isOpen && opensBy !== "hand") found.add(at("isOpen"), "Only a door that opens by hand can start open.");
  });
}

function checkTarget(scenario: Scenario, target: string, path: Path, names: Names, found: ProblemList): void {
  const { doors = [], states } = scenario;
  const door = doors.find(({ name }) => name === target);
  if (door) {
    if (door.opensBy === "control") return;
    found.add(path, `${quote(target)} opens by ${door.opensBy}. Give it "opensBy: control".`);
  } else if (!names.objects.has(target) && !names.furniture.has(target)) {
    found.addUnknown(path, "door, object or furniture", target, [...doors.map(({ name }) => name), ...names.things()]);
  } else if (states[target]?.is_powered_on === undefined && !names.furniture.get(target)?.opens) {
    found.add(path, `A control cannot work ${quote(target)}, which neither opens nor has the state is_powered_on.`);
  }
}

/** Finds what a territory, a door or a control names that is not in the scenario, or does not suit it. */
export function checkBarrierNames(scenario: Scenario, names: Names, found: ProblemList): void {
  scenario.agents.forEach(({ territory = [] }, index) => {
    territory.forEach((room, place) => {
      const path = ["agents", index, "territory", place];
      if (!names.rooms.has(room)) found.addUnknown(path, "room", room, names.rooms);
      else if (territory.indexOf(room) < place) found.add(path, `${quote(room)} is listed twice. Remove one.`);
    });
  });
  checkDoors(scenario, names, found);
  scenario.controls?.forEach(({ room, target }, index) => {
    if (!names.rooms.has(room)) found.addUnknown(["controls", index, "room"], "room", room, names.rooms);
    if (target !== undefined) checkTarget(scenario, target, ["controls", index, "target"], names, found);
  });
}

function checkTerritories({ agents }: Scenario, plan: FloorPlan, found: ProblemList): void {
  agents.forEach(({ name, territory, position }, index) => {
    if (!territory) return;
    const isOwn = (room: number): boolean => territory.includes(plan.rooms[room]!.name);
    const start = plan.roomAt(...position);
    const entered = [start, ...plan.rooms.keys()].find(
      (room) => !isOwn(room) && (room === start || plan.distanceToRoom(...position, room) < AGENT_RADIUS - TOLERANCE),
    );
    if (entered !== undefined) {
      found.add(
        ["agents", index, "position"],
        `${quote(name)} starts in ${quote(plan.rooms[entered]!.name)}, which is outside its territory. Move it, or add the room.`,
      );
      return;
    }
    const reached = roomsReachedFrom(plan, [start], ({ rooms }) => rooms.every(isOwn));
    const cutOff = territory.findIndex((room) => !reached.has(plan.indexOf(room)!));
    if (cutOff < 0) return;
    found.add(
      ["agents", index, "territory", cutOff],
      `${quote(name)} cannot get from ${quote(plan.rooms[start]!.name)} to ${quote(territory[cutOff]!)} without leaving its territory. Add the rooms between them.`,
    );
  });
}

function checkDoorwaysClear({ agents, objects, doors = [] }: Scenario, plan: FloorPlan, found: ProblemList): void {
  for (const door of doors.filter(({ isOpen }) => !isOpen)) {
    const box = doorBox(passagesOf(plan)[door.doorway]!);
    const report = (list: string, index: number, name: string): void =>
      found.add([list, index, "position"], `${quote(name)} starts in ${quote(door.name)}, which is closed. Move it.`);
    agents.forEach(({ name, position }, index) => {
      if (box.distanceTo(...position) < AGENT_RADIUS - TOLERANCE) report("agents", index, name);
    });
    objects.forEach((object, index) => {
      if (object.within === undefined && box.overlaps(boxOf(object))) report("objects", index, object.name);
    });
  }
}

/** Finds what is in the wrong place on the floor plan. The scenario's names must have been checked. */
export function checkBarrierPlaces(scenario: Scenario, found: ProblemList): void {
  if (!usesCooperation(scenario)) return;
  const plan = FloorPlan.of(scenario.house);
  checkTerritories(scenario, plan, found);
  checkDoorwaysClear(scenario, plan, found);
  scenario.controls?.forEach(({ name, room, position }, index) => {
    if (plan.distanceToRoom(...position, plan.indexOf(room)!) <= WALL_THICKNESS) return;
    found.add(["controls", index, "position"], `${quote(name)} is not in ${quote(room)} or on its walls. Move it.`);
  });
}
