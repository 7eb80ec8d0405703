// Rewrites the hash in each file of fixtures/, and nothing else:  npx tsx test/sim/regenerate-digests.ts
// Run it only after a change that is meant to alter episodes. Once released, such a change also raises ENGINE_VERSION.
// To add a digest, add a file with a scenario, a seed, commands and `"hash": ""`, and run this.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { init } from "../../sim/index.js";
import { DIGEST_FILES, FIXTURES, playDigest, readDigest } from "./digests.js";

await init();
for (const file of DIGEST_FILES) {
  const digest = readDigest(file);
  const { hash } = playDigest(digest).result;
  const path = join(FIXTURES, file);
  writeFileSync(path, readFileSync(path, "utf8").replace(/"hash": "\w*"/, `"hash": "${hash}"`));
  console.log(`${file}: ${hash === digest.hash ? "unchanged" : hash}`);
}
