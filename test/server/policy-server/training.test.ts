import { join } from "node:path";
import { expect, it } from "vitest";
import { readMetrics } from "../../../server/formats/training-folder.js";
import { flat, folderWith, json } from "../../cli/support.js";
import { PATIENTLY, startServer } from "./support.js";

it("scores a training's episodes with each new version, and keeps none of them", async () => {
  const cwd = folderWith({ "flat.yaml": flat(), "recipe.yaml": "{ episodes: 8, valEpisodes: 1, hidden: 8 }" });
  const server = await startServer(cwd);
  await json(
    cwd,
    `train flat.yaml --method recipe.yaml --iterations 2 --workers 2 --out out --policy-server ${server.url}`,
  );
  const rows = readMetrics(join(cwd, "out"));
  expect(new Set(rows.map(({ policyVersion }) => policyVersion)).size).toBe(3);
  // A reply from any other version would make its episode off-policy.
  expect(rows.slice(1).map(({ offPolicyEpisodes }) => offPolicyEpisodes)).toEqual([0, 0]);
  expect((await server.metrics()).decisions).toBeGreaterThan(rows[2].decisions);
  await expect.poll(server.models, PATIENTLY).toEqual([]);
});
