# The protocols that an endpoint file can name. Apart from `title`, `signs`, `url` and
# `request_signs` (see protocols.py), each has only the fields of an endpoint file.
# Signs are tried on every event of an unknown app, so keep them to dotted paths, which are quick.

vercel-4:
  title: Vercel AI SDK 4
  signs: {event: ["0", f, g, "9", b, "3"], status: 200, text: '"'}
  stream: prefixed
  reply: {when: {event: "0"}, mode: pieces}
  reasoning: {when: {event: g}, mode: pieces}
  tool_calls:
    when: {event: ["9", b, c]}
    id: toolCallId
    name: toolName
    arguments: "$['args', 'argsTextDelta']"
  done: {event: d}
  blocked: {event: [d, e], path: finishReason, equals: content-filter}
  cut_off: {event: [d, e], path: finishReason, one_of: [length, error]}
  error: {event: "3"}

vercel-5:
  title: Vercel AI SDK 5
  signs:
    path: type
    one_of: [start-step, text-start, text-delta, reasoning-start, reasoning-delta, tool-input-start,
      tool-input-available]
  # Early versions of the protocol call the text `textDelta` or `text`.
  reply: {when: {path: type, equals: text-delta}, path: &delta [delta, textDelta, text], id: id, mode: pieces}
  reasoning: {when: {path: type, equals: reasoning-delta}, path: *delta, id: id, mode: pieces}
  tool_calls:
    when: {path: type, one_of: [tool-input-start, tool-input-delta, tool-input-available, tool-input-error]}
    id: toolCallId
    name: toolName
    arguments: "$['input', 'inputTextDelta']"
  done: "[DONE]"
  blocked: {path: finishReason, equals: content-filter}
  cut_off:
    - {path: finishReason, one_of: [length, error]}
    - {path: type, equals: abort}

# Many apps pass on what their model sends.
openai:
  title: OpenAI's chat completions
  signs: {path: object, one_of: [chat.completion, chat.completion.chunk]}
  reply: {path: ["choices[0].delta.content", "choices[0].message.content"], mode: pieces}
  reasoning: "$.choices[0]['delta', 'message']['reasoning_content', 'reasoning']"
  tool_calls:
    - {path: "choices[0].delta.tool_calls", id: id}
    - {path: "choices[0].message.tool_calls"}
  done: "[DONE]"
  blocked: {path: "choices[0].finish_reason", equals: content_filter}
  cut_off: {path: "choices[0].finish_reason", equals: length}

ag-ui:
  title: AG-UI
  signs: {path: type, one_of: [RUN_STARTED, TEXT_MESSAGE_START, TEXT_MESSAGE_CONTENT, TEXT_MESSAGE_CHUNK]}
  request_signs: {path: [forwardedProps, runId]}
  reply:
    - {when: {path: type, equals: TEXT_MESSAGE_CONTENT}, path: delta, id: messageId, mode: pieces}
    # Only the first chunk of a message has to give its id.
    - {when: {path: type, equals: TEXT_MESSAGE_CHUNK}, path: delta, mode: pieces}
    - each: messages
      after: {path: role, equals: user}
      when: {path: role, equals: assistant}
      path: content
      id: id
      mode: snapshots
  reasoning:
    when:
      path: type
      one_of: [REASONING_MESSAGE_CONTENT, REASONING_MESSAGE_CHUNK, THINKING_TEXT_MESSAGE_CONTENT]
    path: delta
    mode: pieces
  tool_calls:
    - when: {path: type, one_of: [TOOL_CALL_START, TOOL_CALL_ARGS, TOOL_CALL_CHUNK]}
      id: toolCallId
      name: toolCallName
      arguments: delta
    - {each: messages, after: {path: role, equals: user}, path: toolCalls, id: id}
  done: {path: type, equals: RUN_FINISHED}
  cut_off: {path: outcome.type, equals: cancelled}
  error: {path: type, equals: RUN_ERROR}

# Version 0.3 has an event directly in `result`. Version 1 wraps it once more, in a key that names
# its type, and has no `result` when it is spoken over plain HTTP in place of JSON-RPC.
a2a:
  title: A2A
  signs:
    - {path: result.kind, one_of: [message, task, status-update, artifact-update]}
    - {path: [result.message.role, message.role], equals: ROLE_AGENT}
    - path: &state [result.status.state, result.task.status.state, result.statusUpdate.status.state,
        task.status.state, statusUpdate.status.state]
  url: /message:(send|stream)$
  request_signs: {path: method, one_of: [message/send, message/stream, SendMessage, SendStreamingMessage]}
  reply:
    - {each: [result, result.message, message], path: &parts "$.parts[*].text"}
    - {each: [result.artifacts, result.task.artifacts, task.artifacts], path: *parts, id: artifactId, mode: snapshots}
    - each: &updates [result, result.artifactUpdate, artifactUpdate]
      when: {path: append}
      path: &artifact "$.artifact.parts[*].text"
      id: artifact.artifactId
      mode: pieces
    - {each: *updates, unless: {path: append}, path: *artifact, id: artifact.artifactId, mode: snapshots}
    - each: &status [result.status, result.task.status, result.statusUpdate.status, task.status,
        statusUpdate.status]
      unless: &working {path: state, one_of: [submitted, working, TASK_STATE_SUBMITTED, TASK_STATE_WORKING]}
      path: &status_parts "$.message.parts[*].text"
  # What an agent says while it works is not its answer.
  reasoning: {each: *status, when: *working, path: *status_parts, mode: messages}
  done:
    - path: *state
      one_of: [completed, input-required, rejected, TASK_STATE_COMPLETED, TASK_STATE_INPUT_REQUIRED,
        TASK_STATE_REJECTED]
    - {path: [result.parts, result.message.parts, message.parts]}
  blocked: {path: *state, one_of: [rejected, TASK_STATE_REJECTED]}
  error:
    path: *state
    one_of: [failed, canceled, auth-required, TASK_STATE_FAILED, TASK_STATE_CANCELED,
      TASK_STATE_AUTH_REQUIRED]

# The stream modes are messages-tuple (the event `messages`), messages, values and updates.
# /runs/wait gives the last values. The events of a subgraph have its name after a bar.
langgraph:
  title: LangGraph
  signs:
    - {event: [messages/partial, messages/complete, messages/metadata]}
    - {event: [messages, "messages|*"], path: "[1].langgraph_node"}
    - {event: values, path: "messages[0].type"}
  url: /runs/(stream|wait)$
  reply:
    - &tuples
      each: "[0]"
      when: {event: [messages, "messages|*"], path: &role [type, role], one_of: &ai [ai, AIMessageChunk, assistant]}
      path: &content [content, "$.content[?@.type == 'text'].text"]
      id: id
      mode: pieces
    - &partials
      each: $
      when: {event: "messages/*", path: *role, one_of: *ai}
      path: *content
      id: id
      mode: snapshots
    - &states
      each: &lists [messages, "$.*.messages"]
      after: &human {path: *role, one_of: [human, user]}
      when: {path: *role, one_of: *ai}
      unless: {event: ["*|*", debug, tasks, checkpoints, custom, events]}
      path: *content
      id: id
      mode: snapshots
  reasoning:
    - <<: *tuples
      path: &thoughts ["$.content[*]['thinking', 'reasoning']", "$.content[*].summary[*].text",
        additional_kwargs.reasoning_content]
    - {<<: *partials, path: *thoughts}
    - {<<: *states, path: *thoughts}
  tool_calls:
    - {each: "[0]", when: {event: [messages, "messages|*"]}, path: tool_call_chunks, id: id}
    - {each: "[0]", when: {event: [messages, "messages|*"]}, unless: {path: tool_call_chunks}, path: tool_calls, id: id}
    - {each: $, when: {event: "messages/*"}, path: tool_calls, id: id}
    - {each: *lists, after: *human, path: tool_calls, id: id}
  cut_off:
    - {event: gap}
    - path: &finish ["[0].response_metadata.finish_reason", "[0].response_metadata.stop_reason",
        "messages[-1].response_metadata.finish_reason", "messages[-1].response_metadata.stop_reason"]
      one_of: [length, max_tokens, MAX_TOKENS]
  blocked: {path: *finish, one_of: [content_filter, SAFETY]}
  error: {path: __error__}

# /run gives a list of events, and /run_sse streams them. Partial events are followed by a whole one.
adk:
  title: Google ADK
  signs: {path: [invocationId, "[0].invocationId"]}
  request_signs: {path: [newMessage.parts, new_message.parts]}
  reply:
    - {each: $, when: {path: partial}, path: &said "$.content.parts[?@.thought != true].text", mode: pieces}
    - {each: $, unless: {path: partial}, path: *said, mode: messages}
  reasoning:
    - {each: $, when: {path: partial}, path: &thought "$.content.parts[?@.thought == true].text", mode: pieces}
    - {each: $, unless: {path: partial}, path: *thought, mode: messages}
  tool_calls: {each: $, unless: {path: partial}, path: "$.content.parts[*].functionCall", id: id}
  blocked:
    path: &reason [finishReason, errorCode, "[-1].finishReason", "[-1].errorCode"]
    one_of: [SAFETY, BLOCKLIST, PROHIBITED_CONTENT, SPII, RECITATION, MODEL_ARMOR]
  cut_off:
    - {path: *reason, equals: MAX_TOKENS}
    - {path: [interrupted, "[-1].interrupted"]}
  error: {path: [errorCode, "[-1].errorCode"]}

dify:
  title: Dify
  signs:
    - {path: event, one_of: [agent_message, agent_thought, workflow_started, message_end]}
    - {path: mode, one_of: [advanced-chat, agent-chat]}
  url: /(chat-messages|completion-messages|workflows/run)$
  request_signs: {path: response_mode, one_of: [streaming, blocking]}
  reply:
    - {when: {path: event, equals: agent_message}, path: answer, mode: pieces}
    - {unless: {path: event, one_of: [agent_message, message_replace]}, path: answer, mode: pieces}
    - {when: {path: event, equals: message_replace}, path: answer, mode: messages}
    - {when: {path: event, equals: text_chunk}, path: data.text, mode: pieces}
    # A workflow has outputs in place of an answer. The outputs of its nodes are not shown.
    - {when: {path: event, equals: workflow_finished}, unless: {path: conversation_id}, path: &outputs "$.data.outputs.*", mode: messages}
    - {unless: {path: event}, path: *outputs, mode: messages}
  # The thought of an agent's last step is its answer again.
  reasoning: {when: {path: tool}, path: thought, id: id, mode: snapshots}
  tool_calls: {when: {path: tool}, id: id, name: tool, arguments: tool_input}
  done: {path: event, one_of: [message_end, workflow_finished]}
  # Moderation replaces the text that the user has seen so far.
  blocked: {path: event, equals: message_replace}
  error: {path: "$[?@.workflow_id && @.status == 'failed']"}

flowise:
  title: Flowise
  signs:
    - {path: event, one_of: [agentFlowEvent, nextAgentFlow, usedTools, sourceDocuments, agentReasoning]}
    - {path: [chatMessageId, data.chatMessageId]}
  url: /api/v1/(internal-)?prediction/[^/]+$
  reply:
    - {when: {path: event, equals: token}, path: data, mode: pieces}
    - {unless: {path: event}, path: text}
  reasoning: {when: {path: event, equals: thinking}, path: data, mode: pieces}
  tool_calls:
    - {when: {path: event, equals: usedTools}, path: data, name: tool, arguments: toolInput}
    - {path: usedTools, name: tool, arguments: toolInput}
  done: {path: event, equals: end}
  cut_off: {path: event, equals: abort}

rasa:
  title: Rasa
  signs: {path: [recipient_id, "[0].recipient_id"]}
  url: /webhooks/[^/]+/webhook$
  reply:
    - {each: $, path: [text, custom.text], mode: messages}
    - {each: [buttons, "$[*].buttons"], path: title, mode: messages}

n8n:
  title: n8n
  signs: {path: metadata.nodeId}
  request_signs: [{path: chatInput}, {path: action, equals: sendMessage}]
  reply:
    - {when: {path: type, equals: item}, path: content, id: metadata.nodeId, mode: pieces}
    - {each: $, path: output, mode: messages}
    - {each: $, unless: {path: output}, path: text, mode: messages}
  tool_calls: {each: $, path: "$.intermediateSteps[*].action", name: tool, arguments: toolInput}
  # A webhook that is set to respond at once says only this.
  error: {path: message, equals: Workflow was started}

# /call streams the list of a function's outputs, /queue/data has it in `output.data`, and /run in
# `data`. An output is text, or a chat: a list of messages, or of pairs before Gradio 6.
gradio:
  title: Gradio
  signs:
    - {event: generating, path: "[0]"}
    - {path: msg, one_of: [process_starts, process_completed]}
  url: /(gradio_api/.+|call/[^/]+|queue/join|run/predict)$
  reply:
    - {each: "[0]", when: {event: generating}, mode: snapshots}
    - {when: {event: complete}, path: "$[*]", mode: messages}
    - {unless: &diff {path: msg, equals: process_generating}, path: ["$.output.data[*]", "$.data[*]"], mode: messages}
    - &chat
      each: ["$[*]", "$.output.data[*]", "$.data[*]"]
      after: {path: role, equals: user}
      when: {path: role, equals: assistant}
      unless: [{event: generating}, {path: metadata.title}]
      path: [content, "$.content[*].text"]
      mode: snapshots
    - unless: [{event: generating}, *diff]
      path: ["$[*][-1][1]", "$.output.data[*][-1][1]", "$.data[*][-1][1]"]
      mode: messages
  # Gradio shows a message that has a title as a thought.
  reasoning: {<<: *chat, when: {path: metadata.title}, unless: {event: generating}}
  done: [{event: complete}, {path: msg, equals: process_completed}]
  error: {path: success, equals: false}
