/** The delivery planner's weights, in metres of walking. Chosen on the train split, for talking and silent teams. */
export const SETTINGS = {
  /** What a target is worth: a fixed part, and a part for each metre that it lies from the drop-off. */
  targetWorth: 16,
  worthPerMetre: 0.7,
  /** The share of a target's worth that is earned by finding it, without carrying it. */
  findingShare: 0.07,
  /** The cost of searching a room: a fixed part, and a part for each square metre not yet seen. */
  searchCost: 1.8,
  searchCostPerArea: 0.06,
  /** The walk to each target that a search turns up. */
  findCost: 2.2,
  /** A cap on the targets expected for each square metre, as a multiple of an even spread of all the targets. */
  densityCap: 0.7,
  /** In choosing the next stop, the weight of ending up farther from the drop-off. */
  dropOffWeight: 0.35,
  /** The ratio of a real walk, with its turns and its way round furniture, to the distance on the floor plan. */
  detour: 1.02,
  /** The shortest useful trip. Time left over that is shorter than this has no value. */
  shortestTrip: 3,
  /** A bonus for the stop that the agent is already going to, so that it does not keep switching. */
  persistence: 1.1,
  /** How much nearer to a stop than its claimant the agent must be to take it over. */
  takeoverMargin: 4,
  /** The delay assumed for each subject that comes earlier in a partner's claim. */
  queueDelay: 4,
  /** Multiplies a room's search weight once a partner has been seen in it. */
  visitedByPartner: 0.27,
};
