// Task files of the kinds that people write, each of which the scripted agents must solve.
const HOUSE = "house: { rooms: [kitchen, living_room, bedroom, office] }";
const TALKER = "{ body: human, skills: [Talk, Wait, Done] }";
const MUGS = "objects: [{ class: mug, colour: [red, blue, green] }, book]";
const SPLIT =
  "agents: [{ body: robot, territory: [bedroom, office] }, { body: human, territory: [kitchen, living_room] }]";
const STRONG = "agents: [{ body: robot, strength: 30 }, { body: human, strength: 30 }]";

const file = (...lines: string[]): string => `${[HOUSE, ...lines].join("\n")}\n`;

export const COOPERATIVE_FILES = {
  "a secret with one instruction for all": file(
    "instruction: The human wants one of the mugs somewhere. Ask which, and where.",
    "objects: [{ class: mug, count: 3, in: bedroom }]",
    `agents: [robot, ${TALKER}]`,
    "goal: [{ all: mug_2, on: sofa, knownTo: human }]",
  ),
  "secret states": file(MUGS, "goal: [{ all: red mug, is: [clean, filled], knownTo: robot }]"),
  "a mug to wash, on the side that has no faucet": file(
    "objects: [{ class: mug, in: bedroom }]",
    SPLIT,
    "goal: [{ all: mug, is: clean }]",
  ),
  "a secret neighbour": file(
    MUGS,
    `agents: [robot, ${TALKER}]`,
    "goal: [{ all: book, nextTo: blue mug, knownTo: human }]",
  ),
  "a secret order": file(
    MUGS,
    `agents: [robot, ${TALKER}]`,
    "goal:",
    "  - { all: green mug, on: desk, name: first, knownTo: human }",
    "  - { all: red mug, on: bed, after: first, knownTo: human }",
  ),
  "a secret that follows an open goal": file(
    MUGS,
    `agents: [robot, ${TALKER}]`,
    "goal: [{ all: book, on: sofa, name: first }, { all: red mug, on: bed, after: first, knownTo: human }]",
  ),
  "a secret count": file(
    "objects: [{ class: apple, count: 4, on: counter }, { class: pen, color: red, count: 2 }, { class: pen, color: blue }]",
    `agents: [robot, ${TALKER}]`,
    "goal: [{ any: apple, count: 2, on: desk, knownTo: human }, { all: red pen, on: sofa, knownTo: human }]",
  ),
  "a secret place": file(
    "objects: [{ class: wallet, within: wardrobe, knownTo: human }]",
    `agents: [robot, ${TALKER}]`,
    "goal: [{ all: wallet, on: desk }]",
  ),
  "a lamp that only a control switches": file(
    "agents: [robot]",
    "controls: [{ in: kitchen, target: table_lamp_1 }]",
    "goal: [{ all: table_lamp_1, is: powered_on }]",
  ),
  "a secret control for a device out of bounds": file(
    "agents: [{ body: robot, territory: [bedroom, office] }, { body: human, skills: [Talk, Wait, Done] }]",
    "controls: [{ in: office, knownTo: human }, { in: bedroom, target: tv, knownTo: human }]",
    "goal: [{ all: tv, is: powered_on }]",
  ),
  "a cupboard that only a control opens": file(
    "agents: [{ body: robot, skills: [Navigate, Explore, Pick, Place, Rearrange, Press, Release, Wait, Done] }]",
    "objects: [{ class: cheese, within: fridge }]",
    "controls: [{ in: office, target: fridge }]",
    "goal: [{ all: cheese, on: desk }]",
  ),
  "a key": file(
    "objects: [keys, { class: book, on: desk }]",
    "doors: [{ between: [living_room, office], key: keys }]",
    "goal: [{ all: book, on: sofa }]",
  ),
  "a door that opens by hand": file(
    "objects: [{ class: book, on: desk }]",
    "doors: [[living_room, office]]",
    "goal: [{ all: book, on: sofa }]",
  ),
  "three territories": file(
    "objects: [{ class: apple, on: counter }]",
    "agents: [{ name: A, territory: kitchen }, { name: B, territory: [living_room, bedroom] }, { name: C, territory: office }]",
    "goal: [{ all: apple, on: desk, knownTo: C }]",
  ),
  "washing across a border": file(
    "objects: [{ class: mug, on: desk }]",
    SPLIT,
    "goal: [{ all: mug, is: clean, name: wash }, { all: mug, on: bed, after: wash }]",
  ),
  "short and lossy talk": file(
    MUGS,
    "agents: [{ body: robot, in: office }, { body: human, in: kitchen, skills: [Navigate, Explore, Talk, Wait, Done] }]",
    "goal: [{ all: blue mug, on: desk, knownTo: human }]",
    "talk: { range: 3, loss: 0.3 }",
  ),
  "a load whose class is furniture too": file(
    "objects: [{ class: armchair, in: [office, bedroom] }]",
    STRONG,
    "goal: [{ all: armchair, in: living_room }]",
  ),
  "a load with a secret place to go": file(
    "objects: [{ class: crate, in: office }]",
    STRONG,
    "goal: [{ all: crate, nextTo: bed, knownTo: human }]",
  ),
  "a load that one can lift": file(
    "objects: [{ class: crate, in: office }]",
    "agents: [{ body: robot, strength: 60 }, { body: human, strength: 10 }]",
    "goal: [{ all: crate, in: bedroom }]",
  ),
};
