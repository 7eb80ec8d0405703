import { Layout } from "../../sim/house/layout.js";
import { floorPoint } from "../../sim/math.js";
import { Random } from "../../sim/random.js";
import type { Scenario, SceneObject } from "../../sim/scenario/schema.js";
import { CONTAINER_CAPACITY, OBJECTS, type ObjectClass, type ObjectKind } from "../catalogue/objects.js";
import { transportScenario } from "../transport/task.js";
import { snakeCase } from "./furniture.js";
import type { ImportedHouse } from "./house.js";
import { numbering } from "./names.js";
import { poseOf, rightHanded } from "./pose.js";
import type { EpisodeReport } from "./report.js";
import { Settler } from "./settle.js";
import { type Episode, PATHS, type Source, type Split } from "./source.js";

const TICKS = 3000;
/** TDW's agents start unturned, facing its +z. */
const START_HEADING = 180;
const UNKNOWN_KIND: Pick<ObjectKind, "shape" | "mass"> = { shape: "box", mass: 0.3 };

const CLASS_BY_DISPLAY_NAME = new Map<string, ObjectClass>([
  ["loaf_bread", "loaf"],
  ["tea_tray", "tray"],
  ["iphone", "phone"],
  ["plastic_basket", "basket"],
  ["wicker_basket", "basket"],
  ["wood_basket", "basket"],
]);

interface Job {
  id: string;
  split: Split;
  episode: Episode;
  home: ImportedHouse;
}

/** The objects where TDW has them, and the classes of the targets. */
async function readObjects(source: Source, { id, split, episode }: Job) {
  const { target, container } = await source.taskModels(split, episode);
  const displayNames = await source.displayNames(split);
  const classOf = (model: string): string => {
    const name = snakeCase(Object.hasOwn(displayNames, model) ? displayNames[model]! : model);
    return CLASS_BY_DISPLAY_NAME.get(name) ?? name;
  };
  const nextName = numbering();
  const objects: SceneObject[] = [];
  // The file lists objects by where they lie, and their numbers and order must not give that away.
  for (const placed of Random.of("tdw-mat", id, "names").shuffled(await source.objects(split, episode))) {
    const kind = classOf(placed.name);
    const { shape, mass } = Object.hasOwn(OBJECTS, kind) ? OBJECTS[kind as ObjectClass] : UNKNOWN_KIND;
    const pose = poseOf(placed, await source.model(placed.name));
    const height = pose.size[1];
    objects.push({
      name: nextName(kind),
      class: kind,
      ...pose,
      size: shape === "ball" ? [height, height, height] : pose.size,
      shape,
      mass,
      // TDW-MAT counts only the task's own containers as containers.
      capacity: container.includes(placed.name) ? CONTAINER_CAPACITY : 0,
    });
  }
  return { objects, targetClasses: [...new Set(target.map(classOf))] };
}

export async function importEpisode(source: Source, job: Job): Promise<{ scenario: Scenario; report: EpisodeReport }> {
  const { id, split, episode, home } = job;
  const { objects: given, targetClasses } = await readObjects(source, job);
  const points = (await source.starts(split, episode)).map((start) => floorPoint(rightHanded(start)));
  const commandFile = PATHS.commands(split, episode);
  const targets = given.filter((object) => targetClasses.includes(object.class)).length;
  const containers = given.filter(({ capacity }) => capacity > 0).length;
  if (targets === 0) throw source.fault(commandFile, `It adds no target of the ${episode.task} task.`);

  const settler = new Settler(Layout.of(home.house));
  const objects = source.withFileName(commandFile, () => settler.objects(given));
  const starts = source.withFileName(PATHS.starts(split, episode), () =>
    points.map((point, seat) => ({ position: settler.start(seat, point), heading: START_HEADING })),
  );
  const tags = { task: episode.task, containers: `${containers}`, house: `${episode.house}` };
  const scenario = source.withFileName(commandFile, () =>
    transportScenario({ id, tags, house: home.house, objects, starts, targetClasses, bed: home.bed, ticks: TICKS }),
  );
  return { scenario, report: { id, house: home.house.name, objects: objects.length, targets, moves: settler.moves } };
}
