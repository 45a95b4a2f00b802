// Writes the Vercel AI SDK's logs of the chat in scripted.py. Run it with `npx tsx` in examples/vercel-ai.
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { scriptedModel } from "../../examples/vercel-ai/scripted-model.ts";

const ai = createRequire(`${process.cwd()}/`)("ai");
const system = "You book tables. Today is Wednesday, June 10, 2026.";
const inputSchema = ai.jsonSchema({ type: "object", properties: { start: { type: "string" } } });
const tools = Object.fromEntries(["find_table", "book_table"].map((name) => [name, { inputSchema, execute: () => "ok" }]));
const model = scriptedModel([
  ["find_table", { start: "2026-06-11T19:00:00+02:00" }],
  "It is. Shall I book it?",
  ["book_table", { start: "2026-06-18T19:00:00+02:00" }],
  "Booked.",
]);
model.doStream = async (options) => {
  const { content, finishReason, usage } = await model.doGenerate(options);
  const id = "text";
  const chunks = content.flatMap((part): object[] =>
    part.type === "text"
      ? [{ type: "text-start", id }, { type: "text-delta", id, delta: part.text }, { type: "text-end", id }]
      : [part],
  );
  return { stream: ai.simulateReadableStream({ chunks: [...chunks, { type: "finish", finishReason, usage }] }) };
};

const spans: object[] = [];
const tracer = {
  startActiveSpan(name: string, { attributes }: any, work: (span: object) => unknown) {
    const span = { name, traceId: "trace", spanId: `span-${spans.length}`, attributes: { ...attributes } };
    spans.push(span);
    return work({ setAttributes: (more: object) => Object.assign(span.attributes, more), addEvent() {}, end() {} });
  },
};

const shown: object[] = [];
for (const text of ["Is a table free tomorrow at 7pm?", "Yes, please"]) {
  shown.push({ id: `${shown.length}`, role: "user", parts: [{ type: "text", text }] });
  const result = ai.streamText({
    model, system, tools,
    messages: await ai.convertToModelMessages(shown),
    stopWhen: ai.stepCountIs(2),
    experimental_telemetry: { isEnabled: true, tracer },
  });
  let reply;
  for await (reply of ai.readUIMessageStream({ stream: result.toUIMessageStream() }));
  shown.push(reply);
}

function write(name: string, lines: object[]) {
  writeFileSync(new URL(name, import.meta.url), lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
}
write("vercel-ui.jsonl", [{ system, messages: shown }]);
write("vercel-model.jsonl", [{ system, messages: await ai.convertToModelMessages(shown) }]);
write("vercel-spans.jsonl", spans);
