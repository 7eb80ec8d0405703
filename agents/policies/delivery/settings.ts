/** The scripted agent's judgement, in metres of walking. Chosen on the train split, for talking and silent teams alike. */
export const SETTINGS = {
  /** What a target is worth: a fixed part, and a part for each metre that it lies from the drop-off. */
  targetWorth: 16,
  worthPerMetre: 0.7,
  /** The share of that worth that comes from only finding it. */
  findingShare: 0.07,
  /** The cost of searching a room: a fixed part, and a part for each square metre not yet seen. */
  searchCost: 1.8,
  searchCostPerArea: 0.06,
  /** The walk to each target that a search turns up. */
  findCost: 2.2,
  /** The most that a search is counted on to yield, against an even spread of all the targets. */
  densityCap: 0.7,
  /** In choosing the next stop, the weight of ending up farther from the drop-off. */
  dropOffWeight: 0.35,
  /** A real walk, with its turns and its way round furniture, against the floor plan's. */
  detour: 1.02,
  /** Time that is too short for another trip is worth nothing. */
  shortestTrip: 3,
  /** In favour of what the agent is already doing, so that it does not dither. */
  persistence: 1.1,
  /** How much sooner than its claimant the agent must get somewhere to take it over. */
  takeoverMargin: 4,
  /** The delay for each errand that comes earlier in a partner's claim. */
  queueDelay: 4,
  /** What is left of a room's weight once a partner has been seen in it. */
  visitedByPartner: 0.27,
};
