// How `--team`, manifests and replays name agents, and which kind of agent each name stands for.

export const REMOTE = "remote";
export const PERSON = "person";
/** The network that ships with the package. */
export const TRAINED = "trained";
/** The network that shipped as `trained` in version 0.1.0. */
export const TRAINED_V1 = "trained-v1";
export const SHIPPED_NETWORKS: readonly string[] = [TRAINED, TRAINED_V1];

/** Today's name for the agent that a version of Cohabit meant by `name`. */
export const nameSince = (version: string | undefined, name: string): string =>
  version === "0.1.0" && name === TRAINED ? TRAINED_V1 : name;

interface Named {
  readonly policy: string;
}

const after = (prefix: string, { policy }: Named): string | undefined =>
  policy.startsWith(prefix) ? policy.slice(prefix.length) : undefined;

export const modelName = (seat: Named): string | undefined => after("llm:", seat);
/** The MODEL of `lm:MODEL`: a Hugging Face model or an adapter, which Cohabit loads itself. */
export const loadedName = (seat: Named): string | undefined => after("lm:", seat);
export const moduleName = (seat: Named): string | undefined => after("js:", seat);
export const pythonName = (seat: Named): string | undefined => after("py:", seat);
export const networkName = (seat: Named): string | undefined => after("onnx:", seat);
export const isNetwork = (seat: Named): boolean =>
  SHIPPED_NETWORKS.includes(seat.policy) || networkName(seat) !== undefined;
export const isPython = (seat: Named): boolean => pythonName(seat) !== undefined;
export const isRemote = ({ policy }: Named): boolean => policy === REMOTE;
export const isPerson = ({ policy }: Named): boolean => policy === PERSON;
export const isModel = (seat: Named): boolean => (modelName(seat) ?? loadedName(seat)) !== undefined;

/** Whether the seat is played from another process, over socket.io. */
export const isExternal = (seat: Named): boolean => isRemote(seat) || isPerson(seat) || isPython(seat);

/** Whether the seat has a model, a person or a user's code, not a built-in agent. It may keep an episode waiting. */
export const isCustomAgent = (seat: Named): boolean =>
  isModel(seat) || moduleName(seat) !== undefined || isExternal(seat);

/** Whether a name given for a team or an agent is that of a team file. */
export const isTeamFile = (name: string): boolean =>
  /\.(?:ya?ml|json)$/i.test(name) && !isCustomAgent({ policy: name });

/** Whether the seat has an agent under study (a model, a network or a user's agent), and not a built-in partner. */
export const isStudied = (seat: Named): boolean => isCustomAgent(seat) || isNetwork(seat);
