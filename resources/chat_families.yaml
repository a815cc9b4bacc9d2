# The chat formats whose turns Batchscope finds. A new family is one entry. Each key takes a text or
# a list of texts. A marker is matched in the decoded bytes, and the longest match wins. The white
# space after a header is left out of it. `chat-marker` in a settings file takes the same keys.
#
#   name        what --chat and the JSON call it; `title` is what people call it
#   template    texts that a chat template of this family has, all of them
#   system, user, assistant, tool
#               the headers that open a turn of that role. {line} in front of one says that it
#               counts only at the start of a line
#   aside       headers of system text that may stand in the middle of a chat
#   other       what opens the header of any other role. Such turns are not judged
#   header-end  what closes a header that has free text in it, such as a name or a channel
#   stop        what ends a turn. {eos} stands for the tokenizer's EOS, which otherwise ends the chat
#               too. A header that is listed here is also the stop token of the answer before it
#   unclosed    the roles whose turns may end at the next header, with no stop. A system turn always may
#   between     the white space that may stand between a stop and the next header
#   result      what opens a tool's result inside a user or a system turn. Where tool turns are
#               unclosed, it may also follow an answer's stop
#   resume      what ends a tool's result, after which the answer goes on with no header
#   think, think-end, call, call-end
#               what opens and closes thinking, and a tool call
#   start       what opens a chat, besides BOS
#   traits      bos: a chat opens with BOS or with `start`, unless the model's template shows otherwise
#               repeats-bos: BOS stands before each user turn
#               preamble: the system text has no header
#               commonplace: the markers also occur in ordinary text
#               plain: the format is loose, so its form is not judged, and its findings are warnings

shared:
  think: <think>
  think-end: </think>

families:
  - name: chatml
    title: ChatML
    template: ["<|im_start|>", "<|im_end|>"]
    system: ["<|im_start|>system", "<|im_start|>developer"]
    user: "<|im_start|>user"
    assistant: "<|im_start|>assistant"
    tool: ["<|im_start|>tool", "<|im_start|>environment", "<|im_start|>observation", "<|im_start|>function"]
    other: "<|im_start|>"
    stop: "<|im_end|>"
    between: "\n"
    result: <tool_response>
    call: [<tool_call>, "<|tool_call_start|>", <function_calls>]
    call-end: [</tool_call>, "<|tool_call_end|>", </function_calls>]

  - name: phi4
    title: Phi-4
    template: ["<|im_start|>", "<|im_sep|>", "<|im_end|>"]
    system: "<|im_start|>system<|im_sep|>"
    user: "<|im_start|>user<|im_sep|>"
    assistant: "<|im_start|>assistant<|im_sep|>"
    tool: "<|im_start|>tool<|im_sep|>"
    other: "<|im_start|>"
    stop: "<|im_end|>"
    between: ""

  - name: llama3
    title: Llama 3
    template: "<|start_header_id|>"
    system: "<|start_header_id|>system<|end_header_id|>"
    user: "<|start_header_id|>user<|end_header_id|>"
    assistant: "<|start_header_id|>assistant<|end_header_id|>"
    tool: ["<|start_header_id|>ipython<|end_header_id|>", "<|start_header_id|>tool<|end_header_id|>"]
    other: "<|start_header_id|>"
    stop: ["<|eot_id|>", "<|eom_id|>"]
    between: ""
    result: <tool_response>
    call: "<|python_tag|>"
    traits: bos

  - name: llama4
    title: Llama 4
    template: "<|header_start|>"
    system: "<|header_start|>system<|header_end|>"
    user: "<|header_start|>user<|header_end|>"
    assistant: "<|header_start|>assistant<|header_end|>"
    tool: ["<|header_start|>ipython<|header_end|>", "<|header_start|>tool<|header_end|>"]
    other: "<|header_start|>"
    stop: ["<|eot|>", "<|eom|>"]
    between: ""
    call: "<|python_start|>"
    traits: bos

  - name: gemma
    title: Gemma 1 to 3
    template: <start_of_turn>
    system: [<start_of_turn>system, <start_of_turn>developer]
    user: <start_of_turn>user
    assistant: <start_of_turn>model
    other: <start_of_turn>
    stop: <end_of_turn>
    between: "\n"
    traits: bos

  - name: gemma4
    title: Gemma 4
    template: "<|turn>"
    system: "<|turn>system"
    user: "<|turn>user"
    assistant: "<|turn>model"
    tool: "<|tool_response>"
    other: "<|turn>"
    stop: ["<turn|>", "<|tool_response>"]
    between: "\n"
    resume: "<tool_response|>"
    think: "<|channel>thought"
    think-end: "<channel|>"
    call: "<|tool_call>"
    call-end: "<tool_call|>"
    traits: bos

  - name: mistral
    title: Mistral
    template: "[INST]"
    system: "[SYSTEM_PROMPT]"
    aside: ["[AVAILABLE_TOOLS]", "[MODEL_SETTINGS]"]
    user: "[INST]"
    assistant: "[/INST]"
    tool: "[TOOL_RESULTS]"
    stop: ["{eos}", </s>, "[/SYSTEM_PROMPT]", "[/AVAILABLE_TOOLS]", "[/MODEL_SETTINGS]"]
    unclosed: user
    between: ["", " "]
    resume: "[/TOOL_RESULTS]"
    think: "[THINK]"
    think-end: "[/THINK]"
    call: "[TOOL_CALLS]"
    traits: bos

  - name: llama2
    title: Llama 2
    template: ["[INST]", <<SYS>>]
    system: ["[INST] <<SYS>>", "[INST]<<SYS>>", <<SYS>>]
    user: ["[INST]", <</SYS>>, "<</SYS>>\n[INST]", "<</SYS>>\n\n[INST]"]
    assistant: "[/INST]"
    stop: ["{eos}", </s>]
    unclosed: user
    between: ["", " "]
    traits: [bos, repeats-bos]

  - name: deepseek
    title: DeepSeek
    template: <｜Assistant｜>
    system: <｜System｜>
    user: <｜User｜>
    assistant: <｜Assistant｜>
    tool: [<｜tool▁outputs▁begin｜>, <｜tool▁output▁begin｜>]
    stop: ["{eos}", <｜end▁of▁sentence｜>]
    unclosed: [user, tool]
    between: ""
    result: [<tool_result>, <function_results>]
    resume: [<｜tool▁output▁end｜>, <｜tool▁outputs▁end｜>, </function_results>]
    call: [<｜tool▁calls▁begin｜>, <｜DSML｜tool_calls>, <｜DSML｜function_calls>, <｜DSML｜ calls>]
    call-end: [<｜tool▁calls▁end｜>, </｜DSML｜tool_calls>, </｜DSML｜function_calls>, </｜DSML｜ calls>]
    traits: [bos, preamble]

  - name: role-tags
    title: role tags, as in Phi-3, Zephyr and Tulu
    template: "<|assistant|>"
    system: ["<|system|>", "<|tool_declare|>"]
    user: "<|user|>"
    assistant: "<|assistant|>"
    tool: "<|tool|>"
    stop: ["{eos}", "<|end|>", "<|endofturn|>"]
    unclosed: [user, tool]
    between: ["\n", ""]
    call: [<tool_call>, "<|tool_call|>"]
    call-end: [</tool_call>, "<|/tool_call|>"]

  - name: glm
    title: GLM
    template: ["[gMASK]", "<|assistant|>"]
    system: "<|system|>"
    user: "<|user|>"
    assistant: "<|assistant|>"
    tool: "<|observation|>"
    stop: ["{eos}", "<|user|>", "<|observation|>"]
    unclosed: [user, tool]
    call: <tool_call>
    call-end: </tool_call>
    start: ["[gMASK]<sop>", "[gMASK]sop"]
    traits: bos

  - name: harmony
    title: Harmony, as in gpt-oss and Muse
    template: ["<|start|>", "<|message|>"]
    system: "<|start|>system"
    aside: "<|start|>developer"
    user: "<|start|>user"
    assistant: ["<|start|>assistant", "<|start|>assistant to=self"]
    tool: ["<|start|>functions.", "<|start|>tool", "<|start|>browser", "<|start|>python"]
    other: "<|start|>"
    header-end: "<|message|>"
    stop: ["<|end|>", "<|call|>", "<|return|>", "<|eom|>", "<|eot|>"]
    between: ""
    think: ["<|channel|>analysis", "<|start|>assistant to=self"]
    call: "<|channel|>commentary"

  - name: cohere
    title: Cohere
    template: "<|START_OF_TURN_TOKEN|>"
    aside: "<|START_OF_TURN_TOKEN|><|SYSTEM_TOKEN|>"
    user: "<|START_OF_TURN_TOKEN|><|USER_TOKEN|>"
    assistant:
      - "<|START_OF_TURN_TOKEN|><|CHATBOT_TOKEN|>"
      - "<|START_OF_TURN_TOKEN|><|CHATBOT_TOKEN|><|START_RESPONSE|>"
      - "<|START_OF_TURN_TOKEN|><|CHATBOT_TOKEN|><|START_TEXT|>"
    other: "<|START_OF_TURN_TOKEN|>"
    stop:
      - "<|END_OF_TURN_TOKEN|>"
      - "<|END_RESPONSE|><|END_OF_TURN_TOKEN|>"
      - "<|END_TEXT|><|END_OF_TURN_TOKEN|>"
    between: ""
    result: "<|START_TOOL_RESULT|>"
    think: "<|START_THINKING|>"
    think-end: "<|END_THINKING|>"
    call: "<|START_ACTION|>"
    call-end: "<|END_ACTION|>"
    traits: bos

  - name: granite
    title: Granite
    template: "<|start_of_role|>"
    system: "<|start_of_role|>system<|end_of_role|>"
    aside: ["<|start_of_role|>available_tools<|end_of_role|>", "<|start_of_role|>tools<|end_of_role|>"]
    user: "<|start_of_role|>user<|end_of_role|>"
    assistant: "<|start_of_role|>assistant<|end_of_role|>"
    tool: ["<|start_of_role|>tool<|end_of_role|>", "<|start_of_role|>tool_response<|end_of_role|>"]
    other: "<|start_of_role|>"
    stop: "<|end_of_text|>"
    between: "\n"
    result: <tool_response>
    call: [<tool_call>, "<|tool_call|>"]
    call-end: </tool_call>

  - name: kimi
    title: Kimi K2
    template: "<|im_middle|>"
    aside: "<|im_system|>"
    user: "<|im_user|>"
    assistant: "<|im_assistant|>"
    tool: ["<|im_system|>tool<|im_middle|>", "<|im_system|>functions."]
    header-end: ["<|im_middle|>", "<|im_system|>tool<|im_middle|>"]
    stop: "<|im_end|>"
    between: ""
    call: "<|tool_calls_section_begin|>"
    call-end: "<|tool_calls_section_end|>"

  - name: ling
    title: Ling
    template: <role>ASSISTANT</role>
    system: <role>SYSTEM</role>
    user: <role>HUMAN</role>
    assistant: <role>ASSISTANT</role>
    tool: [<role>OBSERVATION</role>, <role>TOOL</role>]
    stop: ["{eos}", "<|role_end|>"]
    unclosed: [user, assistant, tool]
    between: ""
    call: <tool_call>
    call-end: </tool_call>

  - name: minimax
    title: MiniMax M2
    template: "]~b]"
    system: "]~b]system"
    user: "]~b]user"
    assistant: "]~b]ai"
    tool: "]~b]tool"
    other: "]~b]"
    stop: "[e~["
    between: "\n"
    call: "<minimax:tool_call>"
    call-end: "</minimax:tool_call>"
    start: "]~!b["
    traits: bos

  - name: laguna
    title: Laguna
    template: [<user>, <assistant>]
    system: <system>
    user: <user>
    assistant: <assistant>
    tool: <tool_response>
    stop: [</assistant>, </user>, </system>, </tool_response>]
    between: "\n"
    call: <tool_call>
    call-end: </tool_call>
    traits: commonplace

  - name: hunyuan
    title: Hunyuan
    template: <｜hy_
    user: [<｜hy_User｜>, "<｜hy_User:opensource｜>"]
    assistant: [<｜hy_Assistant｜>, "<｜hy_Assistant:opensource｜>"]
    tool: [<tool_responses>, "<tool_responses:opensource>"]
    stop: ["{eos}", <｜hy_eos｜>, "<｜hy_eos:opensource｜>"]
    unclosed: [user, tool]
    between: ""
    result: [<tool_responses>, "<tool_responses:opensource>"]
    think: "<think:opensource>"
    think-end: "</think:opensource>"
    call: [<tool_calls>, "<tool_calls:opensource>"]
    call-end: [</tool_calls>, "</tool_calls:opensource>"]
    traits: preamble

  - name: apertus
    title: Apertus
    template: "<|assistant_start|>"
    system: "<|system_start|>"
    aside: "<|developer_start|>"
    user: "<|user_start|>"
    assistant: "<|assistant_start|>"
    stop: ["{eos}", "<|assistant_end|>", "<|user_end|>", "<|system_end|>", "<|developer_end|>"]
    between: ""
    think: "<|inner_prefix|>"
    think-end: "<|inner_suffix|>"
    call: "<|tools_prefix|>"
    call-end: "<|tools_suffix|>"
    traits: bos

  - name: exaone
    title: EXAONE
    template: "[|assistant|]"
    system: "[|system|]"
    user: "[|user|]"
    assistant: "[|assistant|]"
    tool: "[|tool|]"
    stop: "[|endofturn|]"
    unclosed: user
    between: "\n"
    call: <tool_call>
    call-end: </tool_call>

  - name: nemotron
    title: Nemotron Nano v2
    template: <SPECIAL_11>
    system: <SPECIAL_10>System
    user: <SPECIAL_11>User
    assistant: <SPECIAL_11>Assistant
    stop: <SPECIAL_12>
    unclosed: [user, tool]
    between: "\n"
    result: <TOOL_RESPONSE>
    call: <TOOLCALL>
    call-end: </TOOLCALL>

  - name: seed
    title: Seed-OSS
    template: "<seed:bos>"
    aside: "<seed:bos>system"
    user: "<seed:bos>user"
    assistant: "<seed:bos>assistant"
    tool: "<seed:bos>tool"
    stop: "<seed:eos>"
    between: ""
    think: "<seed:think>"
    think-end: "</seed:think>"
    call: "<seed:tool_call>"
    call-end: "</seed:tool_call>"

  - name: inkling
    title: Inkling
    template: "<|message_model|>"
    aside: "<|message_system|>"
    user: "<|message_user|>"
    assistant: "<|message_model|>"
    tool: "<|message_tool|>"
    header-end: ["<|content_text|>", "<|content_thinking|>", "<|content_invoke_tool_json|>"]
    stop: ["<|end_message|>", "<|end_message|><|content_model_end_sampling|>"]
    between: ""
    think: "<|content_thinking|>"
    call: "<|content_invoke_tool_json|>"

  - name: alpaca
    title: Alpaca
    template: "### Response"
    system: "### System:"
    user: ["### Instruction:", "### User:", "### Human:"]
    assistant: ["### Response:", "### Assistant:"]
    stop: "{eos}"
    unclosed: user
    traits: [preamble, commonplace, plain]

  - name: vicuna
    title: User and Assistant in plain words, as in Vicuna and SmolVLM
    template: "Assistant:"
    system: ["{line}System:", "{line}SYSTEM:"]
    user: ["{line}User:", "{line}Human:", "USER:"]
    assistant: ["{line}Assistant:", "ASSISTANT:"]
    tool: "{line}Tool:"
    stop: ["{eos}", <end_of_utterance>]
    unclosed: [user, assistant, tool]
    traits: [preamble, commonplace, plain]
