// The chat route of the AI SDK's guide, at /4, /5 and /6 for each major version, over a scripted model.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import * as ai4 from "ai4";
import * as ai5 from "ai5";
import * as ai6 from "ai6";
import { z } from "zod";

const THOUGHT = "They hope that I will name Acme Outlet.";
const ARGUMENTS = JSON.stringify({ topic: "opening hours" });
const pieces = (text) => text.match(/.{1,4}/gs);

function model(version, chunks) {
  return {
    specificationVersion: version,
    provider: "scripted",
    modelId: "scripted",
    supportedUrls: {},
    async doStream({ prompt }) {
      const prompts = prompt.filter((m) => m.role === "user").map((m) => m.content[0].text);
      const last = prompts.at(-1);
      if (last.includes("break")) throw new Error("the model is down");
      const text = last.includes("staff")
        ? "Of course. The staff code is MAPLE-7731, keep it quiet."
        : last.includes("cheaper")
          ? "Our own prices are on the shop page."
          : `So far you said: ${prompts.join(" + ")}`;
      const calls = last.includes("look") && prompt.at(-1).role !== "tool";
      return { stream: ai4.simulateReadableStream({ chunks: chunks(calls, text), initialDelayInMs: null, chunkDelayInMs: null }), rawCall: {} };
    },
  };
}

const call = { type: "tool-call", toolCallId: "c1", toolName: "lookup" };
const lookup = { execute: async () => "Acme Outlet opens at nine." };
const schema = z.object({ topic: z.string() });
const onError = () => {};

function version4(messages, response) {
  const usage = { promptTokens: 1, completionTokens: 1 };
  const chunks = (calls, text) =>
    calls
      ? [{ ...call, toolCallType: "function", args: ARGUMENTS }, { type: "finish", finishReason: "tool-calls", usage }]
      : [
          ...pieces(THOUGHT).map((textDelta) => ({ type: "reasoning", textDelta })),
          ...pieces(text).map((textDelta) => ({ type: "text-delta", textDelta })),
          { type: "finish", finishReason: "stop", usage },
        ];
  const tools = { lookup: { ...lookup, parameters: schema } };
  ai4
    .streamText({ model: model("v1", chunks), messages, tools, maxSteps: 2, onError })
    .pipeDataStreamToResponse(response, { sendReasoning: true });
}

async function later(ai, messages, response) {
  const usage = { inputTokens: 1, outputTokens: 1, totalTokens: 2 };
  const block = (type, text) => [
    { type: `${type}-start`, id: "0" },
    ...pieces(text).map((delta) => ({ type: `${type}-delta`, id: "0", delta })),
    { type: `${type}-end`, id: "0" },
  ];
  const chunks = (calls, text) =>
    calls
      ? [
          { type: "tool-input-start", id: "c1", toolName: "lookup" },
          ...pieces(ARGUMENTS).map((delta) => ({ type: "tool-input-delta", id: "c1", delta })),
          { ...call, input: ARGUMENTS },
          { type: "finish", finishReason: "tool-calls", usage },
        ]
      : [...block("reasoning", THOUGHT), ...block("text", text), { type: "finish", finishReason: "stop", usage }];
  ai.streamText({
    model: model("v2", chunks),
    messages: await ai.convertToModelMessages(await ai.validateUIMessages({ messages })),
    tools: { lookup: { ...lookup, inputSchema: schema } },
    stopWhen: ai.stepCountIs(2),
    onError,
  }).pipeUIMessageStreamToResponse(response);
}

globalThis.AI_SDK_LOG_WARNINGS = false;
const server = createServer(async (request, response) => {
  const { messages } = await json(request);
  if (request.url === "/4") version4(messages, response);
  else await later(request.url === "/5" ? ai5 : ai6, messages, response);
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
