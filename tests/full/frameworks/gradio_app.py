"""Two apps of Gradio: a ChatInterface at /simple, and a chatbot made of blocks at /blocks."""

import gradio as gr
from fastapi import FastAPI
from script import THOUGHT, answer, serve


def prompts_in(history):
    said = [turn["content"] for turn in history if turn["role"] == "user"]
    return [content if isinstance(content, str) else content[0]["text"] for content in said]


def chat(message, history):
    text = answer([*prompts_in(history), message])
    for end in (4, len(text) // 2, len(text)):
        yield text[:end]


def respond(message, history):
    text = answer([*prompts_in(history), message])
    thought = gr.ChatMessage(THOUGHT, metadata={"title": "Thinking"})
    for end in (4, len(text) // 2, len(text)):
        yield "", [*history, gr.ChatMessage(message, "user"), thought, gr.ChatMessage(text[:end])]


with gr.Blocks(analytics_enabled=False) as blocks:
    box, chatbot = gr.Textbox(), gr.Chatbot()
    box.submit(respond, [box, chatbot], [box, chatbot])

app = FastAPI()
gr.mount_gradio_app(app, gr.ChatInterface(chat, analytics_enabled=False), "/simple", ssr_mode=False)
gr.mount_gradio_app(app, blocks, "/blocks", ssr_mode=False)
serve(app)
