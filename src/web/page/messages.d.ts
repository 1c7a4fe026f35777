// How the pages sort the server's messages. The messages' own types are generated, in protocol.d.ts.

/** The page sets `offline`, for a line that the server never answered. */
type Reply = Answer & { type: "ok" | "error"; code?: ErrorCode; offline?: boolean };

type Push = Exclude<Message, { type: "ok" | "error" | "unknown" }>;
