/** Whether a task belongs to a test split. Families and importers put the split's name in every scenario's id. */
export const isHeldOut = (scenarioId: string): boolean => /-test-/.test(scenarioId);
