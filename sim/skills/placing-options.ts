// The arguments that Place and Rearrange offer.
import { canLiftAlone, isTakeable, type Observation, type Sighting } from "../observation.js";
import { FLOOR_PREFIX } from "./destination.js";
import { roomsAcrossBorder } from "./handover.js";
import { furnitureWithin, isMentioned, mentionsOf, objectsWithin, onceForFurniture } from "./relevance.js";
import { heldNames } from "./skill.js";

/** A destination that Place or Rearrange lists among its options. */
class Offer {
  private readonly text: string;
  /** The arguments for each object, cached because the same ones recur at every decision. */
  private readonly byObject = new Map<string, string>();

  constructor(
    relation: "on" | "within",
    readonly site: string,
    readonly reference?: string,
  ) {
    this.text = `${relation}, ${site}${reference ? `, next_to, ${reference}` : ""}`;
  }

  argumentsFor(object: string): string {
    let text = this.byObject.get(object);
    if (text === undefined) {
      text = `${object}, ${this.text}`;
      this.byObject.set(object, text);
    }
    return text;
  }
}

const fixedOffers = onceForFurniture((observation) => {
  const { names, references } = mentionsOf(observation);
  const atFurniture: Offer[] = [];
  for (const { name, room, isSurface, opens } of observation.furniture) {
    if (!names.has(name)) continue;
    if (isSurface) atFurniture.push(new Offer("on", name));
    if (opens) atFurniture.push(new Offer("within", name));
    if (references.has(name)) atFurniture.push(new Offer("on", FLOOR_PREFIX + room, name));
  }
  const floors = observation.rooms.map(({ name }) => ({ room: name, offer: new Offer("on", FLOOR_PREFIX + name) }));
  return { atFurniture, floors, besides: new Map<Sighting, Offer>() };
});

/** The arguments that put an object on or in each of the receptacles among `sightings`. */
function receptacleOptions({ name, capacity }: Sighting, sightings: readonly Sighting[]): string[] {
  const options: string[] = [];
  for (const each of capacity === 0 ? sightings : []) {
    if (each.receptacle && isTakeable(each)) options.push(`${name}, ${each.receptacle}, ${each.name}`);
  }
  return options;
}

const handoverOptions = (held: string, rooms: readonly string[]): string[] =>
  rooms.map((room) => `${held}, on, ${FLOOR_PREFIX}${room}`);

function offerBeside({ name, on, within, room }: Sighting): Offer {
  return new Offer(within ? "within" : "on", within ?? on ?? FLOOR_PREFIX + room, name);
}

/** The destinations that the goal mentions, and the spaces beside each thing that the goal wants an object next to. */
function mentionedOffers(observation: Observation): Offer[] {
  const { names, references, predicates } = mentionsOf(observation);
  const { atFurniture, floors, besides } = fixedOffers(observation);
  const offers = atFurniture.slice();
  for (const { room, offer } of floors) {
    if (names.has(room) || (room === observation.self.room && predicates.has("is_on_floor"))) offers.push(offer);
  }
  if (references.size === 0) return offers;
  for (const sighting of observation.objects) {
    if (!isTakeable(sighting) || !(references.has(sighting.name) || references.has(sighting.class))) continue;
    if (!besides.has(sighting)) besides.set(sighting, offerBeside(sighting));
    offers.push(besides.get(sighting)!);
  }
  return offers;
}

export function placeOptions(observation: Observation): string[] {
  const options: string[] = [];
  const floor = FLOOR_PREFIX + observation.self.room;
  for (const held of heldNames(observation)) {
    const near = furnitureWithin(observation, observation.briefing.senses.reach);
    options.push(`${held}, on, ${floor}`);
    options.push(...handoverOptions(held, roomsAcrossBorder(observation, observation.self.room)));
    for (const { name, isSurface } of near) if (isSurface) options.push(`${held}, on, ${name}`);
    for (const { name, states } of near) if (states?.is_open) options.push(`${held}, within, ${name}`);
    const inReach = objectsWithin(observation, observation.briefing.senses.reach);
    for (const each of inReach) if (each.name === held) options.push(...receptacleOptions(each, inReach));
    if (mentionsOf(observation).references.size === 0) continue;
    for (const offer of mentionedOffers(observation)) {
      if (!offer.reference) continue;
      if (offer.site === floor || near.some(({ name }) => name === offer.site)) options.push(offer.argumentsFor(held));
    }
  }
  return options;
}

export function rearrangeOptions(observation: Observation): string[] {
  const { hands } = observation.self;
  const mentions = mentionsOf(observation);
  const canTake = hands.includes(null);
  const options: string[] = [];
  let offers: Offer[] | undefined;
  const receptacles = observation.objects.filter(({ receptacle }) => receptacle);
  for (const sighting of observation.objects) {
    const { name } = sighting;
    if (
      !hands.includes(name) &&
      !(canTake && isTakeable(sighting) && isMentioned(mentions, sighting) && canLiftAlone(observation, sighting))
    )
      continue;
    offers ??= mentionedOffers(observation);
    for (const offer of offers) if (offer.reference !== name) options.push(offer.argumentsFor(name));
    if (receptacles.length > 0) options.push(...receptacleOptions(sighting, receptacles));
    if (!hands.includes(name)) continue;
    for (const option of handoverOptions(name, roomsAcrossBorder(observation))) {
      if (!options.includes(option)) options.push(option);
    }
  }
  return options;
}
