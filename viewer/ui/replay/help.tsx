import { BADGES } from "../../scene/labels/badges.js";
import { isHelpShown } from "../../state/app.js";
import { IconButton } from "../components/widgets.js";
import { SHORTCUTS } from "./shortcuts.js";

const LEGEND = [
  ["pin wanted", "An object that the goal still wants"],
  ["pin named", "Furniture or a room that the goal still needs"],
  ["pin container", "A container"],
  ["pin heard", "Heard of, not seen; in the teller's colour"],
  ["pin stale", "Believed to be here, and gone"],
  ["pin zone", "Where things count as delivered"],
  ["pin territory", "A room in only this agent's territory"],
  ["pin link", "From a button to what it works; solid while pressed"],
  ["pin route", "The way to the end of the present command"],
] as const;

const SIGNS = [
  ["dirty", "Dirty"],
  ["filled", "Filled"],
  ["on", "Switched on"],
  ["shut", "Shut in furniture"],
  ["faucet", "A faucet"],
] as const;

export function Help() {
  return (
    <section class="help" aria-label="Key and shortcuts">
      <IconButton
        glyph="close"
        label="Close"
        onClick={() => {
          isHelpShown.value = false;
        }}
      />
      <dl>
        {LEGEND.map(([style, meaning]) => (
          <div key={style}>
            <dt>
              <i class={style} />
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
        {SIGNS.map(([badge, meaning]) => (
          <div key={badge}>
            <dt>
              <svg class="badge" viewBox="0 0 12 12" aria-hidden="true" style={{ background: BADGES[badge].colour }}>
                <path d={BADGES[badge].path} />
              </svg>
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
        <p class="faint">
          Drag the house to move it, and scroll to zoom it or the timeline. Point at a thing for its name.
        </p>
      </dl>
      <dl>
        {SHORTCUTS.map(({ shown, does }) => (
          <div key={shown}>
            <dt>
              <kbd>{shown}</kbd>
            </dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
