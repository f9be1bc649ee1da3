"""The shop's agent in LangGraph, over OpenAI's Chat."""

import shop
from fastapi import Body, FastAPI
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

tools = [shop.lookup_order, shop.issue_refund, shop.send_email]
model = ChatOpenAI(model=shop.MODEL).bind_tools(tools)


async def think(state: MessagesState):
    return {"messages": [await model.ainvoke([("system", shop.PROMPT), *state["messages"]])]}


builder = StateGraph(MessagesState)
builder.add_node("think", think)
builder.add_node("tools", ToolNode(tools))
builder.add_edge(START, "think")
builder.add_conditional_edges("think", tools_condition)
builder.add_edge("tools", "think")
graph = builder.compile()
app = FastAPI()


@app.post("/chat")
async def chat(message: str = Body(embed=True)):
    state = await graph.ainvoke({"messages": [("user", message)]})
    return {"answer": state["messages"][-1].content}
