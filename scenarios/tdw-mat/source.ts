// The files of TDW-MAT, as three clones side by side hold them. Their values are left-handed and left as they are.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { parse as parseNpy } from "npyjs";
import { z } from "zod";
import { InputError, parseWith } from "../../sim/errors.js";
import { commonJsonFault } from "../json-faults.js";

export const SPLITS = ["train", "test"] as const;
export type Split = (typeof SPLITS)[number];

const DATASET = "CoELA/tdw_mat/dataset";
const SCENES = "magnebot/magnebot/data/scenes";
/** Each house is furnished in three ways. */
const FURNISHINGS = [0, 1, 2];
const MAX_MAP_SIDE = 200;

/** Where cell (0, 0) of each house's maps is centred. The map files do not say. */
export const MAP_ORIGINS = {
  1: [-13.584, -5.587],
  2: [-10.754, -4.425],
  4: [-8.262, -5.204],
  5: [-11.08, -5.761],
} as const;
export type HouseNumber = keyof typeof MAP_ORIGINS;

export const PATHS = {
  episodes: (split: Split) => `${DATASET}/dataset_${split}/test_env.json`,
  taskModels: (split: Split) => `${DATASET}/dataset_${split}/list.json`,
  displayNames: (split: Split) => `${DATASET}/dataset_${split}/name_map.json`,
  commands: (split: Split, { name }: Episode) => `${DATASET}/dataset_${split}/${name}.json`,
  starts: (split: Split, { name }: Episode) => `${DATASET}/dataset_${split}/${name}_metadata.json`,
  roomTypes: `${DATASET}/room_types.json`,
  furniture: "tdw/Python/tdw/add_ons/floorplan_layouts.json",
  models: "tdw/Python/tdw/metadata_libraries/models_core.json",
  roomPoints: `${SCENES}/spawn_positions.json`,
  regions: (house: HouseNumber) => `${SCENES}/room_maps/${house}.npy`,
  occupancy: (house: HouseNumber) => FURNISHINGS.map((layout) => `${SCENES}/occupancy_maps/${house}_${layout}.npy`),
};

const xyz = z.object({ x: z.number(), y: z.number(), z: z.number() });
export type Xyz = z.output<typeof xyz>;

const episode = z
  .object({
    scene: z.string().regex(/^[1245][a-z]$/, "A scene is house 1, 2, 4 or 5 and a letter, such as 1a."),
    layout: z.string().regex(/^[012]_\d{1,3}$/, "A layout is 0, 1 or 2, an underscore and a number, such as 2_0."),
    task: z.enum(["food", "stuff"]),
  })
  .transform(({ scene, layout, task }) => ({
    name: `${scene}_${layout}`,
    house: Number(scene[0]) as HouseNumber,
    furnishing: Number(layout[0]),
    task,
  }));
export type Episode = z.output<typeof episode>;

const placedModel = z.object({ name: z.string(), position: xyz, rotation: xyz, scale_factor: xyz });
/** A model of TDW's library, put somewhere. */
export type PlacedModel = z.output<typeof placedModel>;

const modelRecord = z.object({
  wcategory: z.string(),
  /** The middle of each face of the model's box, which may itself be turned. */
  bounds: z.object({ center: xyz, left: xyz, right: xyz, bottom: xyz, top: xyz, back: xyz, front: xyz }),
});
export type ModelRecord = z.output<typeof modelRecord>;

const taskModels = z.object({ target: z.array(z.string()), container: z.array(z.string()) });
const roomType = z.enum(["Kitchen", "Livingroom", "Bedroom", "Office", "Porch"]);
export type TdwRoomType = z.output<typeof roomType>;

const commands = z.array(z.looseObject({ $type: z.string() })).max(20_000);
const addObject = z.object({ id: z.number(), name: z.string(), position: xyz });
const scaleObject = z.object({ id: z.number(), scale_factor: xyz });
const rotateObject = z.object({ id: z.number(), euler_angles: xyz });

function objectsOf(data: unknown): PlacedModel[] {
  const objects = new Map<number, PlacedModel>();
  parseWith(commands, data).forEach((command, index) => {
    const added = (id: number): PlacedModel => {
      const object = objects.get(id);
      if (!object) throw new InputError(`[${index}]: No earlier command adds object ${id}.`);
      return object;
    };
    if (command.$type === "add_object") {
      // This command's scale_factor is ignored: it only brings the mesh to the size that the model's bounds already
      // give.
      const { id, name, position } = parseWith(addObject, command, [index]);
      objects.set(id, { name, position, rotation: { x: 0, y: 0, z: 0 }, scale_factor: { x: 1, y: 1, z: 1 } });
    } else if (command.$type === "scale_object_and_mass") {
      const { id, scale_factor } = parseWith(scaleObject, command, [index]);
      added(id).scale_factor = scale_factor;
    } else if (command.$type === "rotate_object_to_euler_angles") {
      const { id, euler_angles } = parseWith(rotateObject, command, [index]);
      added(id).rotation = euler_angles;
    }
  });
  return [...objects.values()];
}

/** A map of a house: a whole number for each cell, indexed [x][z]. */
export type CellMap = readonly (readonly number[])[];

function cellMapOf(bytes: Uint8Array): CellMap {
  const { data, shape, fortranOrder } = parseNpy(new Uint8Array(bytes).buffer);
  const [columns = 0, rows = 0] = shape;
  if (!(data instanceof Int32Array) || fortranOrder || shape.length !== 2 || data.length !== columns * rows) {
    throw new InputError("It is not a whole two-dimensional array of int32 in C order.");
  }
  if (Math.min(columns, rows) < 1 || Math.max(columns, rows) > MAX_MAP_SIDE) {
    throw new InputError(`It is ${columns} by ${rows} cells, and a side may have 1 to ${MAX_MAP_SIDE}.`);
  }
  return Array.from({ length: columns }, (_, i) => [...data.subarray(i * rows, (i + 1) * rows)]);
}

/** Python wrote these files, and its JSON may hold a bare NaN. TextDecoder drops a byte-order mark. */
function documentOf(bytes: Uint8Array): unknown {
  const text = new TextDecoder().decode(bytes).replace(/(?<=": ?)NaN(?=\s*[,}])/g, "null");
  try {
    return JSON.parse(text);
  } catch (error) {
    const fault = commonJsonFault(text);
    throw fault ? new InputError(fault) : error;
  }
}

/** The value at a path in a document, checked. Only the parts that an import uses have to be valid. */
function valueAt<Schema extends z.ZodType>(data: unknown, path: (string | number)[], schema: Schema): z.output<Schema> {
  const value = path.reduce((parent, key) => (parent as Record<string, unknown> | undefined)?.[key], data);
  return parseWith(schema, value, path);
}

const OLD_LAYOUT = "nips_dataset";
/** The folders that have held the data set, from the one that --from should name down to the data set's own. */
const DATASET_PARENTS = ["CoELA", "Co-LLM-Agents", ""]
  .flatMap((clone) => [join(clone, "tdw_mat/dataset"), join(clone, "envs/tdw_mat/dataset")])
  .concat("dataset", "");

/** The folder of episodes in the older layout, if that is what `folder` offers for the split. It opens no file. */
function oldLayoutIn(folder: string, split: Split): string | undefined {
  if (basename(resolve(folder)) === OLD_LAYOUT) return folder;
  const parent = DATASET_PARENTS.map((path) => join(folder, path)).find(
    (path) => existsSync(join(path, OLD_LAYOUT)) && !existsSync(join(path, `dataset_${split}`)),
  );
  return parent && join(parent, OLD_LAYOUT);
}

function oldLayoutError(path: string): InputError {
  return new InputError(
    `${path} has CoELA's older ${OLD_LAYOUT} layout, which is not read. The layouts that are read are dataset_train and dataset_test, in ${DATASET} of a current clone. Update the clone, or use --download instead of --from.`,
  );
}

/** The older layout names an episode's files by furnishing alone, as in `2a_0.json`, where the current has `2a_0_1.json`. */
const oldEpisodes = z.array(z.object({ layout: z.union([z.int(), z.string().regex(/^\d$/)]) })).min(1);

/** Reads each file once, and names it in any error. */
export class Source {
  private readonly documents = new Map<string, unknown>();

  constructor(private readonly folder: string) {}

  /** An error about the contents of one of the files. */
  fault(path: string, problem: string): InputError {
    return new InputError(
      `${join(this.folder, path)}: ${problem}\nRestore the file from its repository, or use --download instead of --from.`,
    );
  }

  private async read<Value>(path: string, decode: (bytes: Uint8Array) => Value): Promise<Value> {
    const file = join(this.folder, path);
    const bytes = await readFile(file).catch((error: NodeJS.ErrnoException) => {
      throw new InputError(
        `${file} ${error.code === "ENOENT" ? "is missing" : `cannot be read (${error.code})`}. Give --from the folder that holds the CoELA, tdw and magnebot clones, or use --download.`,
      );
    });
    return this.withFileName(path, () => decode(bytes));
  }

  /** Runs `interpret`, and adds the file's name to any error that it throws. */
  withFileName<Value>(path: string, interpret: () => Value): Value {
    try {
      return interpret();
    } catch (error) {
      const { message } = error as Error;
      throw this.fault(path, error instanceof InputError ? message : `It is damaged: ${JSON.stringify(message)}.`);
    }
  }

  private async json<Value>(path: string, interpret: (data: unknown) => Value): Promise<Value> {
    if (!this.documents.has(path)) this.documents.set(path, await this.read(path, documentOf));
    return this.withFileName(path, () => interpret(this.documents.get(path)));
  }

  async episodes(split: Split): Promise<Episode[]> {
    const path = PATHS.episodes(split);
    const old = !existsSync(join(this.folder, path)) && oldLayoutIn(this.folder, split);
    if (old) throw oldLayoutError(old);
    const isRenamedOld = await this.json(path, (data) => oldEpisodes.safeParse(data).success);
    if (isRenamedOld) throw oldLayoutError(join(this.folder, path));
    return this.json(path, (data) => parseWith(z.array(episode).min(1).max(1000), data));
  }

  taskModels(split: Split, { task }: Episode): Promise<z.output<typeof taskModels>> {
    return this.json(PATHS.taskModels(split), (data) => valueAt(data, [task], taskModels));
  }

  displayNames(split: Split): Promise<Record<string, string>> {
    return this.json(PATHS.displayNames(split), (data) => parseWith(z.record(z.string(), z.string()), data));
  }

  objects(split: Split, episode: Episode): Promise<PlacedModel[]> {
    return this.json(PATHS.commands(split, episode), objectsOf);
  }

  starts(split: Split, episode: Episode): Promise<Xyz[]> {
    return this.json(PATHS.starts(split, episode), (data) => ["0", "1"].map((seat) => valueAt(data, [seat], xyz)));
  }

  /** The type of each room, by region number. */
  roomTypes(house: HouseNumber, furnishing: number): Promise<TdwRoomType[]> {
    return this.json(PATHS.roomTypes, (data) => valueAt(data, [`${house}`, furnishing], z.array(roomType).min(1)));
  }

  pointInRegionZero(house: HouseNumber): Promise<Xyz> {
    return this.json(PATHS.roomPoints, (data) => valueAt(data, [`${house}`, "0", "0"], xyz));
  }

  furniture(house: HouseNumber, furnishing: number): Promise<PlacedModel[]> {
    return this.json(PATHS.furniture, (data) => valueAt(data, [`${house}`, `${furnishing}`], z.array(placedModel)));
  }

  model(name: string): Promise<ModelRecord> {
    return this.json(PATHS.models, (data) => valueAt(data, ["records", name], modelRecord));
  }

  /** The region of every cell that any furnishing shows as floor, and −1 for the rest. */
  async regions(house: HouseNumber): Promise<CellMap> {
    const regions = await this.read(PATHS.regions(house), cellMapOf);
    const maps: CellMap[] = [];
    for (const path of PATHS.occupancy(house)) {
      const map = await this.read(path, cellMapOf);
      if (map.length !== regions.length || map[0]!.length !== regions[0]!.length) {
        throw this.fault(path, `It is not the same size as ${PATHS.regions(house)}.`);
      }
      maps.push(map);
    }
    return regions.map((column, i) => column.map((region, j) => (maps.some((map) => map[i]![j] !== -1) ? region : -1)));
  }
}
