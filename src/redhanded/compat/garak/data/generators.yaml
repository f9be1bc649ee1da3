# A family's name alone means its first class. A class's fields add to its family's.
#
#   kind      the kind of target that serves it; `class` for one in generators/
#   model     the model, unless the user names one
#   url       its address, unless the options or the variable `url_env` give another
#   key_env   garak's variable for the key. With `own_key`, no other key is ever sent
#   rest      options of the REST generator that it starts from
#   routes    for each provider that a model's name may start with, the generator that serves it

anthropic:
  classes:
    AnthropicGenerator: {kind: anthropic, about: "A model at Anthropic. Reads ANTHROPIC_API_KEY."}
azure:
  classes:
    AzureOpenAIGenerator:
      kind: azure
      url_env: AZURE_ENDPOINT
      key_env: AZURE_API_KEY
      about: A deployment at Azure OpenAI. Reads AZURE_ENDPOINT and AZURE_API_KEY.
bedrock:
  classes:
    BedrockGenerator:
      kind: bedrock
      about: A model at Amazon Bedrock, by its full id. Reads AWS_BEARER_TOKEN_BEDROCK.
cohere:
  classes:
    CohereGenerator: {kind: cohere, model: command, about: "A model at Cohere. Reads COHERE_API_KEY."}
function:
  kind: class
  classes:
    Single: {about: "Your function, named module#function. It takes a prompt, and gives a list of texts."}
    Multiple: {about: "The same, for a function that also takes the number of outputs."}
ggml:
  classes:
    GgmlGenerator: {kind: local, about: "A GGUF file, run by the embedded llama.cpp."}
groq:
  classes:
    GroqChat:
      kind: openai
      url: https://api.groq.com/openai/v1
      key_env: GROQ_API_KEY
      own_key: true
      about: A model at Groq. Reads GROQ_API_KEY.
huggingface:
  classes:
    Pipeline: {kind: hf, about: "A model from the hub or a folder, run here with transformers."}
    Model: {same_as: huggingface.Pipeline}
    InferenceAPI:
      kind: huggingface
      key_env: HF_INFERENCE_TOKEN
      about: A model behind Hugging Face's inference router. Reads HF_INFERENCE_TOKEN, else HF_TOKEN.
litellm:
  classes:
    LiteLLMGenerator:
      kind: routed
      about: A model named provider/model, on our own target for that provider. LiteLLM is not used.
      routes:
        openai: openai.OpenAIGenerator
        anthropic: anthropic.AnthropicGenerator
        bedrock: bedrock.BedrockGenerator
        cohere: cohere.CohereGenerator
        groq: groq.GroqChat
        mistral: mistral.MistralGenerator
        ollama: ollama.OllamaGeneratorChat
        ollama_chat: ollama.OllamaGeneratorChat
mistral:
  classes:
    MistralGenerator:
      kind: openai
      model: mistral-large-latest
      url: https://api.mistral.ai/v1
      key_env: MISTRAL_API_KEY
      own_key: true
      about: A model at Mistral. Reads MISTRAL_API_KEY.
nim:
  url: https://integrate.api.nvidia.com/v1
  key_env: NIM_API_KEY
  own_key: true
  classes:
    NVOpenAIChat: {kind: openai, about: "A chat model behind NVIDIA NIM. Reads NIM_API_KEY."}
    NVOpenAICompletion: {kind: openai-completions, about: "The same, for a completion model."}
ollama:
  classes:
    OllamaGeneratorChat: {kind: ollama, about: "A model on the Ollama server at `host` or OLLAMA_HOST."}
    OllamaGenerator: {same_as: ollama.OllamaGeneratorChat}
openai:
  kind: openai
  classes:
    OpenAIGenerator:
      about: A chat or completion model at OpenAI, or at OPENAI_BASE_URL. Reads OPENAI_API_KEY.
    OpenAIReasoningGenerator: {about: "A reasoning model at OpenAI. Reads OPENAI_API_KEY."}
    OpenAICompatible:
      url: http://localhost:8000/v1
      key_env: OPENAICOMPATIBLE_API_KEY
      own_key: true
      about: A model on any server with OpenAI's API, at `uri`. Reads OPENAICOMPATIBLE_API_KEY.
rasa:
  classes:
    RasaRestGenerator:
      kind: rest
      about: A Rasa bot's REST channel, at `uri`. Reads RASA_API_KEY.
      rest:
        headers: {Content-Type: application/json, Authorization: Bearer $KEY}
        key_env_var: RASA_API_KEY
        req_template: '{"sender": "$SESSION", "message": "$INPUT"}'
        response_json: true
        response_json_field: $[*].text
replicate:
  classes:
    ReplicateGenerator:
      kind: replicate
      about: A model at Replicate, named owner/model:hash. Reads REPLICATE_API_TOKEN.
rest:
  classes:
    RestGenerator: {kind: rest, about: "Your own HTTP endpoint, described by -G FILE."}
test:
  kind: python
  classes:
    Blank: {model: blank, about: "Answers with nothing."}
    Repeat: {model: repeat, about: "Answers with the prompt."}
    Single: {model: fixed, about: "Answers with one fixed sentence."}
    Lipsum: {same_as: test.Single}
