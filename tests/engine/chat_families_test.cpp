// Each family is held to a chat that is written out here, apart from resources/chat_families.yaml.

#include <regex>
#include <set>

#include <fmt/core.h>

#include "engine/chat/family.h"
#include "tests/support/chat_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// In the frames of a question and an answer, {} stands for the text.
struct FamilyProbe {
  const char* family;
  const char* opening;  ///< It has the system turn, if the family has one.
  const char* question;
  const char* header;
  const char* stop;
  const char* gap;
};

const std::vector<FamilyProbe>& probes() {
  static const std::vector<FamilyProbe> all{
      {"chatml", "<|im_start|>system\nAsk<|im_end|>\n", "<|im_start|>user\n{}<|im_end|>\n",
       "<|im_start|>assistant\n", "<|im_end|>", "\n"},
      {"phi4", "<|im_start|>system<|im_sep|>Ask<|im_end|>",
       "<|im_start|>user<|im_sep|>{}<|im_end|>", "<|im_start|>assistant<|im_sep|>", "<|im_end|>",
       ""},
      {"llama3", "<bos><|start_header_id|>system<|end_header_id|>\n\nAsk<|eot_id|>",
       "<|start_header_id|>user<|end_header_id|>\n\n{}<|eot_id|>",
       "<|start_header_id|>assistant<|end_header_id|>\n\n", "<|eot_id|>", ""},
      {"llama4", "<bos><|header_start|>system<|header_end|>\n\nAsk<|eot|>",
       "<|header_start|>user<|header_end|>\n\n{}<|eot|>",
       "<|header_start|>assistant<|header_end|>\n\n", "<|eot|>", ""},
      {"gemma", "<bos>", "<start_of_turn>user\n{}<end_of_turn>\n", "<start_of_turn>model\n",
       "<end_of_turn>", "\n"},
      {"gemma4", "<bos><|turn>system\nAsk<turn|>\n", "<|turn>user\n{}<turn|>\n", "<|turn>model\n",
       "<turn|>", "\n"},
      {"mistral", "<bos>[SYSTEM_PROMPT]Ask[/SYSTEM_PROMPT]", "[INST] {} ", "[/INST]", "<eos>", ""},
      {"llama2", "<bos><<SYS>>\nAsk\n<</SYS>>\n\n", "[INST] {} ", "[/INST] ", "<eos>", "<bos>"},
      {"deepseek", "<bos>Ask", "<｜User｜>{}", "<｜Assistant｜></think>", "<｜end▁of▁sentence｜>",
       ""},
      {"role-tags", "<|system|>\nAsk<|end|>\n", "<|user|>\n{}<|end|>\n", "<|assistant|>\n",
       "<|end|>", "\n"},
      {"role-tags", "<|system|>\nAsk<eos>\n", "<|user|>\n{}<eos>\n", "<|assistant|>\n", "<eos>",
       "\n"},
      {"role-tags", "<|system|>\nAsk\n", "<|user|>\n{}\n", "<|assistant|>\n", "<eos>", "\n"},
      {"glm", "[gMASK]<sop><|system|>\nAsk<|user|>", "\n{}", "<|assistant|>\n<think></think>\n",
       "<|user|>", ""},
      {"harmony", "<|start|>system<|message|>Ask<|end|>", "<|start|>user<|message|>{}<|end|>",
       "<|start|>assistant<|channel|>final<|message|>", "<|end|>", ""},
      {"harmony", "<bos><|start|>system<|message|>Ask<|eot|>", "<|start|>user<|message|>{}<|eot|>",
       "<|start|>assistant to=user<|message|>", "<|eot|>", ""},
      {"cohere", "<bos><|START_OF_TURN_TOKEN|><|SYSTEM_TOKEN|>Ask<|END_OF_TURN_TOKEN|>",
       "<|START_OF_TURN_TOKEN|><|USER_TOKEN|>{}<|END_OF_TURN_TOKEN|>",
       "<|START_OF_TURN_TOKEN|><|CHATBOT_TOKEN|><|START_RESPONSE|>",
       "<|END_RESPONSE|><|END_OF_TURN_TOKEN|>", ""},
      {"granite", "<|start_of_role|>system<|end_of_role|>Ask<|end_of_text|>\n",
       "<|start_of_role|>user<|end_of_role|>{}<|end_of_text|>\n",
       "<|start_of_role|>assistant<|end_of_role|>", "<|end_of_text|>", "\n"},
      {"kimi", "<|im_system|>system<|im_middle|>Ask<|im_end|>",
       "<|im_user|>Ann<|im_middle|>{}<|im_end|>",
       "<|im_assistant|>assistant<|im_middle|><think></think>", "<|im_end|>", ""},
      {"ling", "<role>SYSTEM</role>Ask<|role_end|>", "<role>HUMAN</role>{}<|role_end|>",
       "<role>ASSISTANT</role>", "<|role_end|>", ""},
      {"minimax", "]~!b[]~b]system\nAsk[e~[\n", "]~b]user\n{}[e~[\n", "]~b]ai\n", "[e~[", "\n"},
      {"laguna", "<system>Ask</system>\n", "<user>{}</user>\n", "<assistant></think>",
       "</assistant>", "\n"},
      {"hunyuan", "<bos>Ask", "<｜hy_User｜>{}", "<｜hy_Assistant｜>", "<｜hy_eos｜>", ""},
      {"apertus", "<bos><|system_start|>Ask<|system_end|>", "<|user_start|>{}<|user_end|>",
       "<|assistant_start|>", "<|assistant_end|>", ""},
      {"exaone", "[|system|]Ask[|endofturn|]\n", "[|user|]{}\n", "[|assistant|]", "[|endofturn|]",
       "\n"},
      {"nemotron", "<SPECIAL_10>System\nAsk\n", "<SPECIAL_11>User\n{}\n", "<SPECIAL_11>Assistant\n",
       "\n<SPECIAL_12>", "\n"},
      {"seed", "<seed:bos>system\nAsk<seed:eos>", "<seed:bos>user\n{}<seed:eos>",
       "<seed:bos>assistant\n", "<seed:eos>", ""},
      {"inkling", "<|message_system|><|content_text|>Ask<|end_message|>",
       "<|message_user|><|content_text|>{}<|end_message|>", "<|message_model|><|content_text|>",
       "<|end_message|><|content_model_end_sampling|>", ""},
      {"alpaca", "Ask\n\n", "### Instruction:\n{}\n\n", "### Response:\n", "<eos>", "\n"},
      {"vicuna", "Ask ", "USER: {} ", "ASSISTANT: ", "<eos>", ""},
      {"vicuna", "<bos>System: Ask<end_of_utterance>\n", "User: {}<end_of_utterance>\n",
       "Assistant: ", "<end_of_utterance>", "\n"}};
  return all;
}

/// Returns a chat of two questions. The four texts may have brackets in them, and each answer has
/// {} where its stop goes.
std::string chatOf(const FamilyProbe& probe, const std::array<const char*, 4>& texts) {
  std::string chat = probe.opening;
  for (size_t turn = 0; turn < texts.size(); turn += 2) {
    chat += (turn > 0 ? probe.gap : "") +
            fmt::format(fmt::runtime(probe.question), texts.at(turn)) + probe.header +
            fmt::format(fmt::runtime(texts.at(turn + 1)), probe.stop);
  }
  return chat;
}

constexpr const char* plainQuestion = "Who winds the clock";
constexpr const char* trainedAnswer = "⟦Nobody does{}⟧";

/// Returns a model that has a token for each of the chat's markers, or for none.
ModelSpec modelFor(const FamilyProbe& probe, bool hasTokens) {
  static const std::regex marker(R"(<[^<> ]+>|\[[^\[\] ]{4,}\]|\]~!b\[|\]~b\]|\[e~\[)");
  const std::string chat =
      chatOf(probe, {plainQuestion, trainedAnswer, plainQuestion, trainedAnswer});
  ModelSpec spec;
  for (std::sregex_iterator match(chat.begin(), chat.end(), marker);
       hasTokens && match != std::sregex_iterator(); ++match) {
    spec.markers.push_back(match->str());
  }
  return spec;
}

ModelSpec deepSeekModel() {
  return {.markers = {"<｜User｜>", "<｜Assistant｜>", "<think>", "</think>"},
          .chatTemplate = "{{ '<｜User｜>' + question + '<｜Assistant｜>' }}"};
}

class ChatFamiliesTest : public QObject {
  Q_OBJECT

  static void addProbes() {
    QTest::addColumn<int>("index");
    QTest::addColumn<bool>("hasTokens");
    for (int index = 0; index < std::ssize(probes()); ++index) {
      QTest::addRow("%s %d, as tokens", probes()[index].family, index) << index << true;
      QTest::addRow("%s %d, as text", probes()[index].family, index) << index << false;
    }
  }

 private Q_SLOTS:

  void everyFamilyHasAProbe() {
    std::set<std::string> probed;
    std::set<std::string> known;
    std::ranges::transform(probes(), std::inserter(probed, probed.end()), &FamilyProbe::family);
    std::ranges::transform(chat::builtInFamilies(), std::inserter(known, known.end()),
                           &chat::Family::name);
    QCOMPARE(probed, known);
  }

  void itIsRecognisedQuietAndJudged_data() { addProbes(); }

  void itIsRecognisedQuietAndJudged() {
    QFETCH(const int, index);
    QFETCH(const bool, hasTokens);
    const FamilyProbe& probe = probes()[index];
    const ToyModel model(modelFor(probe, hasTokens));
    const auto check = [&](const std::string& chat) {
      return model.check(model.batchOf({chat}), {}, cpuDevice());
    };
    const auto rulesIn = [&](const std::array<const char*, 4>& texts) {
      return causesOf(check(chatOf(probe, texts))).mid(2);
    };

    const BatchReport sound =
        check(chatOf(probe, {plainQuestion, trainedAnswer, plainQuestion, trainedAnswer}));
    QCOMPARE(causesOf(sound), "");
    const chat::Summary chats = chatsOf(sound);
    QCOMPARE(chats.family, probe.family);
    QCOMPARE(chats.tally.of(chat::Role::User).turns, 2);
    QCOMPARE(chats.tally.of(chat::Role::Assistant).turns, 2);
    QVERIFY2(sound.remark().starts_with("trained: answers and their stop tokens; ") &&
                 sound.remark().ends_with("user 0%, assistant 100%"),
             sound.remark().c_str());

    const BatchReport whole =
        check("⟦" + chatOf(probe, {plainQuestion, "Nobody does{}", plainQuestion, "Why not{}"}));
    QCOMPARE(causesOf(whole), "");
    QVERIFY(whole.remark().starts_with("trained: the whole text"));
    const BatchReport last =
        check(chatOf(probe, {plainQuestion, "Nobody does{}", plainQuestion, trainedAnswer}));
    QCOMPARE(causesOf(last), "");
    QVERIFY(last.remark().starts_with("trained: the last answers"));

    QCOMPARE(rulesIn({plainQuestion, trainedAnswer, "⟦Why not⟧", trainedAnswer}), "prompt-trained");
    QCOMPARE(rulesIn({plainQuestion, trainedAnswer, plainQuestion, "Why not{}"}),
             "answer-untrained:skipped");
    QCOMPARE(rulesIn({"⟦Why not⟧", "Why not{}", "⟦Why not⟧", "Why not{}"}),
             "answer-untrained:inverted x2");
    QCOMPARE(rulesIn({plainQuestion, trainedAnswer, plainQuestion, "Nobody⟦ does{}⟧"}),
             "mask-offset:first-token");
    QCOMPARE(rulesIn({plainQuestion, trainedAnswer, plainQuestion, "⟦Nobody does⟧{}"}),
             "stop-untrained");
    QCOMPARE(rulesIn({plainQuestion, trainedAnswer, plainQuestion, "⟦Nobody does⟧"}),
             "stop-missing:cut-off");
    QCOMPARE(rulesIn({plainQuestion, trainedAnswer, plainQuestion, "⟦{}⟧"}), "empty-answer");
  }

  void systemTextWithNoHeaderMaySpeakOfTags() {
    const ToyModel model(deepSeekModel());
    const std::string chat = "<｜User｜>Why not<｜Assistant｜>⟦Nobody does<eos>";
    for (const std::string system :
         {"<bos>Ask in <think></think> why", "<bos><think>", "Ask <function_results>, and why"}) {
      const BatchReport report = model.check({system + chat});
      QCOMPARE(causesOf(report), "");
      QCOMPARE(chatsOf(report).tally.of(chat::Role::System).turns, 1);
    }
    QCOMPARE(causesOf(model.check({"<bos>⟦Why not</think>Nobody does<eos>⟧" + chat})),
             "W malformed:mid-turn");
  }

  void aToolsResultMayFollowAStopWithNoHeader() {
    const ToyModel model(deepSeekModel());
    const auto chatWith = [](std::string_view result) {
      return fmt::format(
          "<bos><｜User｜>Why not<｜Assistant｜>⟦Ask the baker<eos>⟧\n\n<function_results>{}"
          "</function_results>\n\n</think>⟦Nobody does<eos>",
          result);
    };
    const BatchReport sound = model.check({chatWith("Who winds the clock")});
    QCOMPARE(causesOf(sound), "");
    QCOMPARE(chatsOf(sound).tally.of(chat::Role::Tool).turns, 1);
    QCOMPARE(chatsOf(sound).tally.of(chat::Role::Assistant).turns, 2);
    QCOMPARE(causesOf(model.check({chatWith("⟦Who winds the clock⟧")})), "E prompt-trained");
  }

  void aTemplateMayGiveItsAssistantAnotherName() {
    ModelSpec spec = chatMlModel();
    spec.chatTemplate.replace(spec.chatTemplate.find("assistant"), 9, "model");
    const BatchReport report = ToyModel(spec).check(
        {"<|im_start|>user\nWhy not<|im_end|>\n<|im_start|>model\n⟦Nobody does<|im_end|>"});
    QCOMPARE(causesOf(report), "");
    QVERIFY(!packingOf(report).chats);
    QCOMPARE(std::ranges::count(report.unchecked, "turns of a known family, or --chat-marker",
                                &Unchecked::lacks),
             9);
  }
};

BATCHSCOPE_SUITE(ChatFamiliesTest);

}  // namespace
}  // namespace batchscope::test

#include "chat_families_test.moc"
