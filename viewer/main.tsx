import "./jitless.js";
import { effect } from "@preact/signals";
import { render } from "preact";
import { onKey } from "./keys.js";
import { startLinking } from "./link.js";
import { sitting } from "./live/sitting.js";
import { opened, theme } from "./state.js";
import { App } from "./ui/app.js";
import "./style/base.css";
import "./style/player.css";
import "./style/panels.css";
import "./style/table.css";
import "./style/live.css";
import "./style/training.css";

effect(() => {
  document.documentElement.dataset.theme = theme.value;
  const turn = sitting.value?.isAsked.value ? ["Your turn"] : [];
  document.title = [...turn, ...opened.value.map(({ story }) => story.scenario.id), "Cohabit"].join(" · ");
});
addEventListener("keydown", onKey);
// A clicked control gives the keyboard back, so that Space goes on meaning play.
addEventListener("click", ({ detail }) => {
  const { activeElement } = document;
  if (detail > 0 && activeElement instanceof HTMLElement && activeElement.matches("button, summary, [type=checkbox]")) {
    activeElement.blur();
  }
});
render(<App />, document.getElementById("app")!);
startLinking();
