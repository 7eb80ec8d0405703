/** The scripted agent's judgement, in metres of walking. Chosen on the train split, for talking and silent teams alike. */
export const SETTINGS = {
  /** What a target is worth: a fixed part, and a part for each metre that it lies from the drop-off. */
  targetWorth: 9,
  worthPerMetre: 0.5,
  /** The share of that worth that comes from only finding it. */
  findingShare: 0.3,
  /** The cost of searching a room: a fixed part, and a part for each square metre not yet seen. */
  searchCost: 1.5,
  searchCostPerArea: 0.15,
  /** The walk to each target that a search turns up. */
  findCost: 2,
  /** How much more a room is believed to hold than at the start, at most, as others turn out empty. */
  densityCap: 3,
  /** In choosing the next stop, the weight of ending up farther from the drop-off. */
  homewardPull: 0.3,
  /** A real walk, with its turns and its way round furniture, against the floor plan's. */
  detour: 1.2,
  /** Time that is too short for another trip is worth nothing. */
  shortestTrip: 15,
  /** In favour of what the agent is already doing, so that it does not dither. */
  persistence: 1,
  /** How much sooner than its claimant the agent must get somewhere to take it over. */
  takeoverMargin: 4,
  /** The delay for each errand that comes earlier in a partner's claim. */
  errandDelay: 4,
  /** What is left of a room's promise once a partner has been seen in it. */
  visitedByPartner: 0.4,
  /** The promise of a room of the wrong type for what is sought, against one of the right type. */
  unlikelyRoom: 0.2,
};
