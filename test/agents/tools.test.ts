import { Ajv } from "ajv";
import fc from "fast-check";
import { expect, it } from "vitest";
import { commandOfCall, functionSchemaOf } from "../../agents/llm/tools.js";
import { parseCommand, splitArguments } from "../../sim/skills/command.js";
import { SKILLS } from "../../sim/skills/registry.js";

const fetch = { name: "Fetch", parameters: ["thing", "thing"], description: "Fetch two things." };
const tools = [...SKILLS.values(), fetch];

it.each(tools.map((tool) => [tool.name, tool] as const))("%s has a schema whose calls give its command", (_, tool) => {
  const { parameters } = functionSchemaOf(tool);
  const entries = Object.entries(parameters.properties);
  for (const [key] of entries) expect(key).toMatch(/^\w{1,64}$/);
  const given = Object.fromEntries(
    entries.map(([key, each]) => [key, each.enum?.[0] ?? (each.type === "number" ? 1 : "a")]),
  );
  expect(new Ajv().validate(parameters, given)).toBe(true);
  const parsed = parseCommand(commandOfCall(tools, tool.name, given).command!)!;
  expect([parsed.skill, splitArguments(parsed.text).length]).toEqual([tool.name, tool.parameters.length]);
});

const place = { object: "cup_1", relation: "on", furniture: "table_1" };

it.each<[string, unknown, string]>([
  ["Wait", undefined, "Wait[]"],
  ["Navigate", { reason: "It is near.", target: " bed_1 " }, "Navigate[bed_1]"],
  ["PutIn", { container: "bowl_1", object: "apple_1" }, "PutIn[apple_1, bowl_1]"],
  ["WalkTo", { x: 0, z: -1.5 }, "WalkTo[0, -1.5]"],
  ["Talk", { text: "None, [yet]." }, "Talk[None, [yet].]"],
  ["Place", place, "Place[cup_1, on, table_1]"],
  ["Place", { ...place, next_to: null }, "Place[cup_1, on, table_1]"],
  ["Place", { ...place, next_to: "None" }, "Place[cup_1, on, table_1]"],
  ["Place", { ...place, next_to: "jug_1" }, "Place[cup_1, on, table_1, next_to, jug_1]"],
])("%s(%j) is %s", (name, given, command) => {
  expect(commandOfCall(tools, name, given)).toEqual({ command });
});

it.each<[string, unknown, string]>([
  ["Explor", {}, 'There is no tool named "Explor". Did you mean'],
  ["Explore", { place: "kitchen_1" }, 'Explore needs the argument "room", as a string.'],
  ["Explore", { room: ["kitchen_1"] }, 'Explore needs the argument "room", as a string.'],
  ["Grasp", { object: "a, b" }, 'Grasp takes one "object", without commas.'],
])("%s(%j) is refused", (name, given, problem) => {
  expect(commandOfCall(tools, name, given).problem).toContain(problem);
});

it("any arguments give a command of the tool that was called, or a problem", () => {
  const given = fc.oneof(fc.jsonValue(), fc.record({ object: fc.jsonValue(), container: fc.string() }));
  const property = fc.property(given, (each) => {
    const { command, problem } = commandOfCall(tools, "PutIn", each);
    if (command === undefined) expect(problem).toMatch(/^PutIn /);
    else expect(splitArguments(parseCommand(command)!.text)).toHaveLength(2);
  });
  fc.assert(property, { seed: 1 });
});
