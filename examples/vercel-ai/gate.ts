// Holds a Vercel AI SDK agent's tool calls against the chat, through `timereader serve`. Copy this file into your app.
import { asSchema, type ModelMessage, type Tool, type ToolSet } from "ai";

export interface Decision {
  action: "run" | "ask" | "refuse";
  arguments: Record<string, unknown> | null;
  rule: string | null;
  certainty: "sure" | "doubt" | null;
  message: string | null;
  ask: { question: string; choices: { id: string; label: string }[] } | null;
}

export interface GateOptions {
  url: string;
  token?: string;
  /** The person's IANA zone. Without it, they are asked. */
  zone?: string;
  policy?: "careful" | "booking" | "history" | "unattended";
  /** When each of the person's messages was sent. By default, now. */
  sentAt?: (message: ModelMessage) => Date | undefined;
  now?: () => Date;
  /** Called for a call that must wait for the person. Stop the run, and show them the question. */
  onAsk?: (ask: NonNullable<Decision["ask"]>) => void;
}

export function gated(tools: ToolSet, options: GateOptions): ToolSet {
  return Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, gatedTool(name, tool, options)]));
}

function gatedTool(name: string, tool: Tool, options: GateOptions): Tool {
  const { execute } = tool;
  if (!execute) return tool;
  return {
    ...tool,
    execute: async (input, context) => {
      const call = { name, arguments: input, parameters: await asSchema(tool.inputSchema).jsonSchema };
      const decision = await check(context.messages, call, options);
      if (decision?.ask) options.onAsk?.(decision.ask);
      // The model reads why the call did not run, and the next check finds the same words in the history.
      if (decision && decision.action !== "run") return decision.message;
      const result = await execute(input, context);
      return decision?.message ? { result, note: decision.message } : result;
    },
  };
}

/** Undefined if the service gave no decision. The call then runs, as a guard must not take the agent down. */
async function check(history: ModelMessage[], call: object, options: GateOptions): Promise<Decision | undefined> {
  const { url, token, zone, policy, sentAt, now = () => new Date() } = options;
  const messages = history.map((message) => ({ ...message, timestamp: sentAt?.(message) }));
  try {
    const response = await fetch(`${url}/v1/check`, {
      method: "POST",
      headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) },
      body: JSON.stringify({ messages, call, zone, policy, now: now() }, withoutFiles),
      signal: AbortSignal.timeout(10_000),
    });
    if (!response.ok) throw new Error(`${response.status} ${await response.text()}`);
    return (await response.json()) as Decision;
  } catch (error) {
    console.error("timereader did not check a call:", error);
    return undefined;
  }
}

/** The service reads no picture or file, so their bytes stay here. */
function withoutFiles(_key: string, value: any): unknown {
  return value?.type === "image" || (value?.type === "file" && "mediaType" in value)
    ? { type: value.type, mediaType: value.mediaType }
    : value;
}
