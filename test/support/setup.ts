import { tuneEngine } from "../../server/tune-engine.js";

// Each test file is a short process, like a command.
tuneEngine();
