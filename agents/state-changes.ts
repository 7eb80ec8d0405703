/** The skills that change a state, with the value that each leaves. For Pour, the state is that of the object held. */
export const CHANGES = {
  Clean: { predicate: "is_clean", state: "is_clean", value: true },
  Fill: { predicate: "is_filled", state: "is_filled", value: true },
  Pour: { predicate: "is_empty", state: "is_filled", value: false },
  PowerOn: { predicate: "is_powered_on", state: "is_powered_on", value: true },
  PowerOff: { predicate: "is_powered_off", state: "is_powered_on", value: false },
} as const;

export type ChangeSkill = keyof typeof CHANGES;

export const isChange = (skill: string): skill is ChangeSkill => Object.hasOwn(CHANGES, skill);
