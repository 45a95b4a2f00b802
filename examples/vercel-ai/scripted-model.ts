// Stands in for a provider's model, so that the example needs no key. Each step is a reply, or a tool and its input.
import { MockLanguageModelV3 } from "ai/test";

export type Step = string | [tool: string, input: object];

export function scriptedModel(steps: Step[]): MockLanguageModelV3 {
  let count = 0;
  return new MockLanguageModelV3({
    doGenerate: async () => {
      const step = steps[count++];
      const isReply = typeof step === "string";
      return {
        content: [
          isReply
            ? { type: "text", text: step }
            : { type: "tool-call", toolCallId: `call-${count}`, toolName: step[0], input: JSON.stringify(step[1]) },
        ],
        finishReason: { unified: isReply ? "stop" : "tool-calls", raw: undefined },
        usage: {
          inputTokens: { total: 1, noCache: 1, cacheRead: 0, cacheWrite: 0 },
          outputTokens: { total: 1, text: 1, reasoning: 0 },
        },
        warnings: [],
      };
    },
  });
}
