// Puts a coop task into words. Things are called by colour, class and place, and never by name.
import type { Random } from "../../sim/random.js";
import type { Control, SceneObject } from "../../sim/scenario/schema.js";
import { singularOf } from "../catalogue/words.js";
import type { Split } from "../family.js";
import { choice, listed, PHRASES, type Say, speaker } from "../household/wording/phrases.js";
import type { Job } from "./jobs.js";
import { type NamedPlace, roomWords } from "./places.js";
import type { Plan } from "./plans.js";
import { CATEGORY_NOUNS, type PlacedObject, type Scene } from "./scene.js";

const PURPOSE_CHANCE = 0.25;

const COOP_PHRASES = {
  on: choice([...PHRASES.on.usual, "put # back on @"], [...PHRASES.on.testOnly, "return # to its place on @"]),
  inside: choice(
    [...PHRASES.inside.usual, "put # away in @", "put # back in @"],
    [...PHRASES.inside.testOnly, "clear # away into @"],
  ),
  allOn: choice(["put # on @", "move # onto @", "set # out on @"], ["gather # on @"]),
  allInside: choice(["put # away in @", "store # in @"], ["pack # away in @"]),
  swap: choice(["swap # with @", "swap # and @"], ["have # and @ change places"]),
  load: choice(["carry # to @", "move # into @", "take # to @"], ["haul # over to @"]),
  heavy: choice(
    ["It takes two to lift.", "It is too heavy for one.", "Neither of you can lift it alone."],
    ["That is a job for two."],
  ),
  startsAt: choice(["It is #.", "You will find it #.", "It was left #."], ["It was last seen #.", "Look for it #."]),
  opening: PHRASES.opening,
  also: PHRASES.also,
  purpose: choice(
    [
      "#, so that it is easy to find later",
      "#, ready for tomorrow",
      "#, where it will be needed tonight",
      "#, to make some space",
    ],
    ["#, before anyone comes looking for it", "#, as it is in the way now"],
  ),
  occasion: choice(
    [
      "Friends are coming over this evening, and the house has to be ready.",
      "The house needs tidying before the weekend.",
      "The family comes home tomorrow, and things should be where they belong.",
      "It is time to get the house in order.",
    ],
    [
      "Someone is coming to view the house, so a few things have to be moved.",
      "The party is over, and the house has to be put to rights.",
    ],
  ),
  bothKnow: choice(
    [
      "Each of you knows a part of the task that the other does not.",
      "You have each been told something that the other needs to hear.",
    ],
    ["Neither of you has been given the whole task."],
  ),
  oneKnows: choice(
    ["Only one of you knows # has to be moved.", "One of you has been told # needs moving, and where to."],
    ["Just one of you can say # goes where."],
  ),
  endsKnow: choice(
    ["The robot and the human each know a part of the task that nobody else does."],
    ["The robot and the human have each been given a part of the task for the other."],
  ),
  secret: choice(
    ["Only you know this part of the task: #.", "This part of the task was given only to you: #."],
    ["Nobody else has been told this part of the task: #."],
  ),
  heldDoor: choice(
    ["The door to # stays open only while someone holds @."],
    ["Someone has to keep @ pressed, or the door to # shuts."],
  ),
  andSecret: choice(["Also, #.", "And #."], ["Besides that, #."]),
  link: choice(
    ["Only you know that # opens the door to @.", "You alone know that the door to @ is opened by #."],
    ["Nobody else knows that # works the door to @."],
  ),
  locked: choice(
    ["The door to # is locked, and the keys are @."],
    ["To unlock the door to #, fetch the keys, which are @."],
  ),
};

const capitalised = (text: string): string => text[0]!.toUpperCase() + text.slice(1);
const nounOf = ({ colour, class: kind }: SceneObject): string => `the ${colour} ${singularOf(kind)}`;
const buttonWords = ({ name }: Control): string => `the ${name.replace("_", " ")}`;
/** Whether a place is the top of furniture that opens, where a plain "from" could be misread as its inside. */
const isTop = ({ relation, sites }: NamedPlace): boolean => relation === "on" && sites[0]!.piece.opens === true;
const at = (place: NamedPlace): string =>
  `${isTop(place) ? "on top of" : place.relation === "on" ? "on" : "inside"} ${place.words}`;
const from = (place: NamedPlace): string =>
  `from ${isTop(place) ? "the top of " : place.relation === "on" ? "" : "inside "}${place.words}`;

export class Wording {
  private readonly say: Say<keyof typeof COOP_PHRASES>;

  constructor(
    private readonly scene: Scene,
    private readonly random: Random,
    split: Split,
  ) {
    this.say = speaker(COOP_PHRASES, random, split);
  }

  /** What everyone is told. `knowers` is how many agents have secret jobs, and `button` opens the held door, if all know that. */
  instruction(
    { roles, heldDoor, key }: Plan,
    jobs: readonly Job[],
    knowers: number,
    button: Control | undefined,
  ): string {
    const { say, random } = this;
    const sentences = jobs.length === 0 || random.chance(0.4) ? [say("occasion")] : [];
    jobs.forEach((job, index) => {
      const [clause, ...remarks] = this.clauseFor(job);
      sentences.push(say(index === 0 ? "opening" : "also", clause), ...remarks);
    });
    if (knowers > 1) sentences.push(say(roles.length > 2 ? "endsKnow" : "bothKnow"));
    else if (knowers > 0) sentences.push(say("oneKnows", jobs.length > 0 ? "what else" : "what"));
    if (heldDoor)
      sentences.push(say("heldDoor", this.roomBehind(heldDoor), button ? buttonWords(button) : "the right button"));
    if (key) sentences.push(say("locked", this.roomBehind(key), this.startOf(key.thing)));
    return sentences.map(capitalised).join(" ");
  }

  secret(job: Job, isFirst: boolean): string {
    const [clause, ...remarks] = this.clauseFor(job);
    return [this.say(isFirst ? "secret" : "andSecret", clause), ...remarks].map(capitalised).join(" ");
  }

  link(button: Control, heldDoor: NonNullable<Plan["heldDoor"]>): string {
    return capitalised(this.say("link", buttonWords(button), this.roomBehind(heldDoor)));
  }

  private room(name: string): string {
    const { home } = this.scene;
    return roomWords(home.house.rooms.find((room) => room.name === name)!.type);
  }

  private roomBehind({ door, behind }: { door: { doorway: number }; behind: readonly string[] }): string {
    return this.room(this.scene.home.house.doorways[door.doorway]!.rooms.find((room) => behind.includes(room))!);
  }

  private startOf({ site }: PlacedObject): string {
    return at(this.scene.placeOf(site)!);
  }

  /** A job as a command, followed by any whole sentences that go with it. */
  private clauseFor(job: Job): [clause: string, ...remarks: string[]] {
    const { say, random } = this;
    switch (job.kind) {
      case "load":
        return [say("load", `${nounOf(job.load)} from ${this.room(job.from)}`, this.room(job.to)), say("heavy")];
      case "swap": {
        const [first, second] = job.moves.map(({ thing }) => `${nounOf(thing.object)} ${this.startOf(thing)}`);
        return [say("swap", first, second)];
      }
      case "group": {
        const { category, members } = job.group;
        const things = `all the ${CATEGORY_NOUNS[category]} ${from(this.scene.placeOf(members[0]!.site)!)}`;
        return [
          `take ${things} and ${say(job.to.relation === "on" ? "allOn" : "allInside", category === "stationery" ? "it" : "them", job.to.words)}`,
        ];
      }
      case "move": {
        const { thing, to } = job.move;
        const noun = nounOf(thing.object);
        const isFetch = job.isStartGiven && random.chance(0.5);
        const putting = say(to.relation, isFetch ? "it" : noun, to.words);
        const clause = isFetch ? listed([`get ${noun} ${from(this.scene.placeOf(thing.site)!)}`, putting]) : putting;
        const remarks = job.isStartGiven && !isFetch ? [say("startsAt", this.startOf(thing))] : [];
        return [random.chance(PURPOSE_CHANCE) ? say("purpose", clause) : clause, ...remarks];
      }
    }
  }
}
