// A booking agent behind the gate. Start `timereader serve`, and then run `npm ci && npm start` here.
import { generateText, stepCountIs, tool, type ModelMessage } from "ai";
import { z } from "zod";
import { gated } from "./gate.ts";
import { scriptedModel } from "./scripted-model.ts";

// Put your own model here. This one guesses at "8", and after the answer is a week late, before it gets it right.
const model = scriptedModel([
  ["bookTable", { start: "2026-06-11T08:00:00+01:00" }],
  ["bookTable", { start: "2026-06-18T20:00:00+01:00" }],
  ["bookTable", { start: "2026-06-11T20:00:00+01:00" }],
  "Your table is booked.",
]);
const now = () => new Date("2026-06-10T10:00:00+01:00");

const bookTable = tool({
  description: "Books a table.",
  inputSchema: z.object({ start: z.string().describe("ISO 8601, with the offset") }),
  execute: async ({ start }) => {
    console.log(`booked: ${start}`);
    return "Booked.";
  },
});

const messages: ModelMessage[] = [];
const sent = new Map<ModelMessage, Date>();

async function reply(said: string): Promise<string> {
  const message: ModelMessage = { role: "user", content: said };
  messages.push(message);
  sent.set(message, now());

  let question: string | undefined;
  const tools = gated(
    { bookTable },
    {
      url: process.env.TIMEREADER_URL ?? "http://127.0.0.1:8000",
      token: process.env.TIMEREADER_TOKEN,
      zone: "Europe/Lisbon",
      policy: "booking",
      now,
      sentAt: (earlier) => sent.get(earlier),
      onAsk: (ask) => (question ??= ask.question),
    },
  );
  const result = await generateText({ model, messages, tools, stopWhen: [stepCountIs(8), () => Boolean(question)] });
  messages.push(...result.response.messages);
  if (question) messages.push({ role: "assistant", content: question });
  return question ?? result.text;
}

for (const said of ["A table for two tomorrow at 8", "In the evening"]) {
  console.log(`person: ${said}`);
  console.log(`agent: ${await reply(said)}`);
}
