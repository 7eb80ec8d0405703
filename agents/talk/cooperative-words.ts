// The words that the reader knows only in tasks with `briefing.cooperation`. They replace the same phrases of vocabulary.ts.

export const COOPERATIVE_TAGS = {
  /** Introduces what the task wants, as in "My goal is…". cooperative-phrases.ts also makes one of "we need". */
  wanted: `goal|goals|task|tasks|instruction|instructions|objective|objectives|subtask|subtasks|requirements|mission|secret|my part|my half|my side|to do list|todo
    |only you know|only i know|you alone know|i alone know|i was told|i have been told|i would like|we would like|it says|mine says|mine is|task is|task says`,
  will: `is supposed to|are supposed to|am supposed to|is meant to|are meant to|is required to|are required to|is to|are to|has got to
    |is needed|are needed|is wanted|are wanted|is required|are required`,
  please: `help me to|i need your help to|i need help to|give me a hand to|lend me a hand|give me a hand`,
  be: "sit|was left|were left|has been left|have been left",
  in: "the inside of",
  on: "the top of|on the top of",
  onto: "onto the top of|to the top of|on to",
  hedge: "should be somewhere|must be somewhere|has to be somewhere",
  together: "together|next to each other|beside each other|close together|side by side|in one place|in the same place",
  /** One end of a load. */
  end: "the other end|the other side|other end|your end|your side|my end|one end|an end|one side",
  destination: `destination|the destination|final destination|the final destination|target location|the target location
    |final location|goal location|the goal location`,
  /** Says that a place is a step on the way, and no goal. */
  interim: "for now|temporarily|for the moment|for a moment|for the time being",
  nothing: "a decoy|a dud|useless|a dummy",
  filler: `with me|with you|by myself|help you|help you to|the one that|the one which|goal object|goal objects|eventually|in the end
    |at the end|i told you|as i told you|as i said|like i said|as i mentioned|remember|keep in mind|bear in mind|either of`,
} as const;

/** Phrases of vocabulary.ts that are read word by word instead, since "we need" and "we need to" differ. */
export const SPLIT_PHRASES = "we need|we want|we still need";

/** As `VERBS` in vocabulary.ts. `lift` is any help with a load. */
export const COOPERATIVE_VERBS = {
  press: "press|use|push|hit hit|stand_on stood_on|step_on|stay_on",
  hold: "keep kept|keep_holding|keep_pressing|keep_on_holding|continue_holding|continue_pressing|hold_on_to|hold_onto",
  release: "release|let_go let_go|let_go_of let_go_of|let_it_go let_it_go",
  give: `give gave given|pass|hand|hand_over|give_you gave_you given_you|pass_you|hand_you|bring_you brought_you|bring_me brought_me
    |get_me got_me|fetch_me`,
  lift: `lift|drag|take_hold_of took_hold_of|grab_hold_of|help_with|help_me_with|help_you_with|give_me_a_hand_with`,
  meet: "meet met|meet_you met_you|join|rendezvous",
  come: "come came",
  swap: "swap|exchange|swap_places|switch_places|trade_places|change_places",
  go: "belong|end_up",
  take: "do_the_carrying|do_the_fetching",
} as const;

/** The verbs for what a control does, by form. Their base forms are left out, since "control" and "work" are also nouns. */
export const LINK_VERBS = {
  third: "works|controls|operates|toggles|triggers|powers",
  past: "controlled|operated|toggled|triggered|linked|connected|wired",
} as const;

/** More verbs for the skills that work doors. */
export const DOOR_VERBS = { Open: "unlock", Close: "shut shut|lock" } as const;

/** Everyday words for the classes of doors and controls. */
export const FIXTURE_NOUNS = {
  door: "gate",
  doorway: "threshold|border",
  button: "switch|lever|control",
} as const;

/** The words for the catalogue's categories of items: first any in the singular, then those that mean several. */
export const CATEGORY_NOUNS = {
  toy: ["toy", "toys"],
  tableware: ["dish", "dishes|tableware|crockery"],
  cookware: ["", "cookware"],
  food: ["", "food|groceries"],
  reading: ["", "reading material|reading matter"],
  stationery: ["", "stationery|office supplies"],
  electronics: ["gadget", "electronics|gadgets"],
  toiletry: ["toiletry", "toiletries"],
  laundry: ["", "laundry|clothes"],
  accessory: ["accessory", "accessories"],
  decor: ["decoration|ornament", "decor|decorations|ornaments"],
  cleaning: ["", "cleaning supplies|cleaning things"],
} as const;
