// A stand-in for a model. It imports nothing and remembers nothing: all that it knows is the text that it is sent.

interface Thing {
  name: string;
  notes: string;
  place: string;
  metres: number;
}

const kindOf = (name: string) => name.replace(/_\d+$/, "").replaceAll("_", " ");

function mentions(text: string, name: string): boolean {
  const stem = kindOf(name).replace(/(?:f|fe|y)$/, "(?:f|fe|ve|y|ie)");
  return new RegExp(`\\b${stem}(?:s|es)?\\b`).test(text);
}

const sectionOf = (prompt: string, title: string) =>
  prompt.split(`${title}:\n`)[1]?.split("\n\n")[0]?.split("\n") ?? [];

function thingsIn(lines: string[]): Thing[] {
  return lines.flatMap((line) => {
    const [, name, notes = "", place = ""] = /^- (\S+?)(?: \((.*?)\))?(?:: (.*))?$/.exec(line) ?? [];
    return name ? [{ name, notes, place, metres: Number(/(\d+) m\b/.exec(`${notes} ${place}`)?.[1] ?? 0) }] : [];
  });
}

/** Reads a prompt that is worded as under `dialog`. */
function readLists(prompt: string) {
  return {
    rooms: thingsIn(sectionOf(prompt, "Rooms and furniture")),
    objects: thingsIn(sectionOf(prompt, "Objects, as you last saw them")),
    history: sectionOf(prompt, "Your last commands"),
  };
}

/** Reads the same from a prompt that is worded as under `notes`. */
function readNotes(prompt: string): ReturnType<typeof readLists> {
  const notes = sectionOf(prompt, "as you last saw it");
  const now = prompt.split("\nNow, at ")[1]!;
  const metresTo = (name = "") => Number(new RegExp(`\\b${name} (\\d+) m`).exec(now)?.[1] ?? Number.NaN);
  const searched = /^Searched: (.*)/m.exec(now)?.[1]?.split(/[ ,.]/) ?? [];
  const seen = notes.flatMap((line) => {
    const [, names, place] = /^(\w+(?: \(.*?\))?(?:, \w+(?: \(.*?\))?)*): (.*)$/.exec(line) ?? [];
    return [...(names ?? "").matchAll(/(\w+)(?: \((.*?)\))?/g)].map(([, name, notes = ""]) => ({
      name: name!,
      notes,
      place: place!,
      metres: [metresTo(name), 1000 + metresTo(place!.split(" ").at(-1)), 1000].find((metres) => metres >= 0)!,
    }));
  });
  const isOpen = (piece: string) => seen.some(({ name, place }) => name === piece && place === "open");
  return {
    rooms: thingsIn(sectionOf(prompt, "notes say open)")).map(({ name, place }) => ({
      name,
      notes: searched.includes(name) ? "searched" : "",
      place: place.replace(/(\w+) \(opens/g, (whole, piece) => (isOpen(piece) ? `${piece} (open` : whole)),
      metres: metresTo(name) || 0,
    })),
    objects: seen.filter(({ place }) => place.includes(" ")).sort((a, b) => (a.name < b.name ? -1 : 1)),
    history: notes.map((line) => `- ${line.replace("You did ", "")}`).filter((line) => /^- \w+\[/.test(line)),
  };
}

function read(prompt: string) {
  const { rooms, objects, history } = (prompt.includes("\nYour notes") ? readNotes : readLists)(prompt);
  const nearestFirst = (list: Thing[]) => list.sort((a, b) => a.metres - b.metres);
  return {
    task: /^Task: (.*)$/m.exec(prompt)![1]!,
    rooms: nearestFirst(rooms),
    objects: nearestFirst(objects),
    history,
    freeHands: Number(/Free hands: (\d)/.exec(prompt)![1]),
    doing: /in the middle of (\S+\[.*?\])\./.exec(prompt)?.[1],
  };
}

type Known = ReturnType<typeof read>;

const isLying = ({ place }: Thing) => /^(?:on|within) /.test(place);
const isMine = ({ place }: Thing) => place === "held by you";

function search({ rooms, history, doing }: Known): string {
  if (doing?.startsWith("Explore")) return "Continue[]";
  const lastTry = ({ name }: Thing) => history.findLastIndex((line) => line.includes(`Explore[${name}]`));
  const unsearched = rooms.find(({ notes }) => !notes.startsWith("searched"));
  return `Explore[${(unsearched ?? rooms.sort((a, b) => lastTry(a) - lastTry(b))[0]!).name}]`;
}

function transport(known: Known): string {
  const { task, rooms, objects, freeHands, doing } = known;
  const wanted = objects.filter(({ name }) => mentions(task.split(" to the ")[0]!, name));
  const next = wanted.find(isLying);
  const isDropOffKnown = rooms.some(({ place }) => place.includes("the drop-off"));
  if (doing && !doing.startsWith("Explore")) return "Continue[]";
  if (next && freeHands > 0) return `Grasp[${next.name}]`;
  return wanted.some(isMine) && isDropOffKnown ? "Deliver[]" : search(known);
}

/** It understands clauses that put things on or in furniture, or take them to a room. */
function errandsOf({ task, rooms }: Known) {
  const furniture = rooms.flatMap(({ name: room, place }) =>
    [...place.matchAll(/\b[a-z_]+_\d+\b/g)].map(([name]) => ({ name, room })),
  );
  return task.split(/[.?] |,? and (?=(?:put|place|set|leave|take|move|carry|bring) )/).flatMap((clause) => {
    const [, what, word, where] = /^(.*?) (onto|on|inside|into|in|to) ((?:the|any|\w+_\d).*)$/.exec(clause) ?? [];
    if (!what || !where) return [];
    const choice = where.split(" or ")[0]!;
    const isNamed = (name: string) => choice.includes(name) || (!/_\d/.test(choice) && mentions(choice, name));
    const named = rooms.filter(({ name }) => isNamed(name)).map(({ name }) => name);
    const pieces = furniture
      .filter(({ name, room }) => mentions(choice, name) && (named.length === 0 || named.includes(room)))
      .sort((a, b) => b.name.length - a.name.length);
    const site = pieces[0]?.name ?? (named[0] && `floor_${named[0]}`);
    const relation = pieces[0] && word!.startsWith("in") ? "within" : "on";
    const there = pieces[0] ? `${relation} ${site} ` : ` in ${named[0]}`;
    return site ? [{ what, site, relation, there }] : [];
  });
}

function household(known: Known): string {
  const { rooms, objects, doing, history } = known;
  if (doing && !doing.startsWith("Explore")) return "Continue[]";
  const moves = errandsOf(known).flatMap(({ what, site, relation, there }) =>
    objects
      .filter(
        (thing) => mentions(what, thing.name) && (isMine(thing) || (isLying(thing) && !thing.place.includes(there))),
      )
      .map((thing) => ({ thing, command: `Rearrange[${thing.name}, ${relation}, ${site}]` })),
  );
  const shut = /: (?:refused|failed)\..*\b(Open\[\w+\])/.exec(history.at(-1) ?? "")?.[1];
  const move = moves.find(({ thing }) => isMine(thing)) ?? moves[0];
  if (move) return shut ?? move.command;
  if (rooms.some(({ notes }) => !notes.startsWith("searched"))) return search(known);
  const cupboard = rooms.flatMap(({ place }) => /(\w+) \((?:opens|closed)/.exec(place)?.[1] ?? [])[0];
  if (!cupboard) return "Done[]";
  return history.at(-1)?.startsWith(`- Navigate[${cupboard}]`) ? `Open[${cupboard}]` : `Navigate[${cupboard}]`;
}

export function readerReply({
  messages,
  tools,
}: {
  messages: readonly { content: string }[];
  tools?: unknown;
}): string {
  const texts = messages.map(({ content }) => content);
  // With tool calls, the commands are among the tools, and their results are spread over the conversation.
  const names = JSON.stringify(tools ?? []).match(/(?<="name":")\w+/g) ?? [];
  const results = texts.flatMap((text) => /^- .*/.exec(text) ?? []);
  const gathered = tools
    ? [names.map((name) => `- ${name}[]`).join("\n"), `Your last commands:\n${results.join("\n")}`]
    : [];
  const prompt = [...gathered, ...texts].join("\n\n");
  if (prompt.includes("Reply with the message alone")) return "I am on my way.";
  if (prompt.includes("Before anyone moves")) return prompt.includes("The team's plan:") ? "AGREED" : "We each search.";
  const command = (prompt.includes("- Deliver[]") ? transport : household)(read(prompt));
  return `Thought: I go by what is listed.\nAction: ${command}`;
}
