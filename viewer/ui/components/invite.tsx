import { useState } from "preact/hooks";
import { hashOf, host } from "../../api/credentials.js";
import { Glyph } from "./widgets.js";

/** Shows the link to a free seat, with a button that copies it. The link holds no token or watch key. */
export function Invite({ episode, agent }: { episode: string; agent: string }) {
  const [note, setNote] = useState("");
  const link = new URL(hashOf(new URLSearchParams({ live: "", join: episode, seat: agent })), location.href).href;
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(link);
    setNote("Copied");
  };
  return (
    <span class="invite" title={host?.needsToken ? "Whoever opens it will be asked for the token" : undefined}>
      <input
        class="field"
        readOnly
        aria-label={`Invitation to play ${agent}`}
        value={link}
        onFocus={({ currentTarget }) => currentTarget.select()}
      />
      <button type="button" class="plain" onClick={() => copy().catch(() => setNote("Copy it by hand"))}>
        <Glyph name={note === "Copied" ? "check" : "link"} /> {note || "Copy"}
      </button>
    </span>
  );
}
