import fc from "fast-check";
import { expect, it } from "vitest";
import { indexList } from "../../cli/flags/common.js";
import { cohabit, expectRefusal, flat, folderWith, hashesOf, json } from "./support.js";

const RUN = "run transport-small";

it.each([
  ["7", [7]],
  ["00007", [7]],
  [" 10 - 12, 3,11", [3, 10, 11, 12]],
  ["0–1", [0, 1]],
])("--index %s is %j", (text, indices) => expect(indexList(text)).toEqual(indices));

it.each(["", "-1", "3,", "5-2", "1.5", "1-2-3", "0-99999999999", "seven"])("--index %j is refused", (text) => {
  expect(() => indexList(text)).toThrow("as in 7 or 3,10-12");
});

it("--index gives each task of its ranges once, in order", () => {
  const property = fc.property(fc.array(fc.tuple(fc.nat(30), fc.nat(5)), { minLength: 1 }), (ranges) => {
    const text = ranges.map(([first, more]) => (more ? `${first}-${first + more}` : first)).join();
    const isListed = (index) => ranges.some(([first, more]) => index >= first && index <= first + more);
    expect(indexList(text)).toEqual([...Array(36).keys()].filter(isListed));
  });
  fc.assert(property, { seed: 1 });
});

it("a run plays the chosen tasks as a whole run does, and can be resumed, sharded and analysed", async () => {
  const cwd = folderWith();
  const whole = hashesOf(await json(cwd, `${RUN} --episodes 4`));
  expect(hashesOf(await json(cwd, `${RUN} --index 2-3,0 --shard 2/2 --out some`))).toEqual([whole[2]]);
  expect(hashesOf(await json(cwd, `${RUN} --index 2-3 --index 0 --out some`))).toEqual([whole[0], whole[2], whole[3]]);
  const more = await cohabit(cwd, `${RUN} --index 0,2,3 --repeats 2 --out some`);
  expect(more.stderr).toContain("already has 3 of the 6 episodes");
  expect(more.stdout).toContain("6 episodes (3 tasks, 2 times each)");
  expect(await json(cwd, "why some --index 2")).toMatchObject({ episodes: 2 });
  await expectRefusal(cohabit(cwd, "why some --index 1"), /No run in some has played those tasks/);
  await expectRefusal(cohabit(cwd, `${RUN} --index 1 --out some`), /other tasks were chosen with --index/);
  const [first, second] = [await json(cwd, `${RUN} --index 1`), await json(cwd, `${RUN} --index 2`)];
  expect([...hashesOf(first), ...hashesOf(second)]).toEqual(whole.slice(1, 3));
});

it("a run of chosen tasks can have its failures played again", async () => {
  const cwd = folderWith();
  await json(cwd, `${RUN} --index 999999 --repeats 2 --team idle --out idle`);
  const { episodes } = await json(cwd, "run --failed-from idle --team scripted");
  expect(episodes.map(({ index }) => index)).toEqual([999_999, 999_999]);
  await expectRefusal(cohabit(cwd, "run --failed-from idle --index 1"), /leave out --index/);
});

it("--index counts a folder's files, and refuses one past the last", async () => {
  const cwd = folderWith({ "flats/a.yaml": flat("a"), "flats/b.yaml": flat("b") });
  expect((await json(cwd, "run flats --index 1")).episodes).toMatchObject([{ id: "b" }]);
  await expectRefusal(cohabit(cwd, "run flats --index 1-2"), /flats has no task 2\. Give --index from 0 to 1/);
  await expectRefusal(cohabit(cwd, "run flats --index 1 --episodes 1"), /cannot be used with/);
});
