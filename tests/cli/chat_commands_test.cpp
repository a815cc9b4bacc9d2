#include <QJsonArray>

#include "tests/cli/command_suite.h"
#include "tests/support/chat_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

class ChatCommandsTest : public CommandSuite {
  Q_OBJECT

  ProgramResult withModel(const QString& arguments) const {
    return cli(arguments + " --tokenizer " + QString::fromStdString(model_.folder()));
  }

  const ToyModel model_{chatMlModel()};

 private Q_SLOTS:

  void initTestCase() {
    const std::string question = "<|im_start|>user\nWhy not<|im_end|>\n<|im_start|>assistant\n";
    scratch().write("sound.json", model_.jsonOf({question + "⟦Ask the baker<|im_end|>⟧\n"}));
    scratch().write("late.json",
                    model_.jsonOf({question + "⟦Nobody does<|im_end|>",
                                   question + "Ask⟦ the baker\nWhy\x1b[2J<|im_end|>"}));
    scratch().write("own.json", model_.jsonOf({"[Q]\nWhy not[.]\n[A]\n⟦Ask the baker⟧[.]\n"}));
  }

  void checkStatesThePolicy() {
    VERIFY_EXIT(withModel("check sound.json"), 0,
                "\ntrained: answers and their stop tokens; user 0%, assistant 100%\n");
    VERIFY_EXIT(withModel("check sound.json --trains whole"), 1, "chat.answer-untrained");
    VERIFY_EXIT(cli("check sound.json"), 0, "--tokenizer would show its turns");
    VERIFY_EXIT(cli("check sound.json --trains answers"), 0, "turns not judged");
    VERIFY_EXIT(withModel("check sound.json --chat llama3"), 0, "turns not judged");

    const QJsonValue chat = withModel("check sound.json --json").json().value("packing")["chat"];
    QCOMPARE(chat["family"], "chatml");
    QCOMPARE(chat["policy"], "answers");
    QCOMPARE(chat["roles"]["assistant"],
             QJsonObject({{"turns", 1}, {"tokens", 4}, {"trained", 4}}));
  }

  void showLabelsTurnsAndBracketsWhatIsTrained() {
    const ProgramResult shown = withModel("show late.json --row 1");
    VERIFY_EXIT(shown, 0,
                "sequence 1 · row 1 · 20 tokens · 9 trained\n"
                "  user       <|im_start|>user↵Why not<|im_end|>↵\n"
                "  assistant  <|im_start|>assistant↵⟪Ask⟫⟦ the baker↵\n"
                "             Why\\x1b[2J<|im_end|>⟧\n"
                "             ^ warning chat.mask-offset, at index 10\n");
    QVERIFY(!shown.out.contains("sequence 0") && !shown.out.contains('\x1b'));
    QCOMPARE(withModel("show late.json --sequence 1").out, shown.out);
    QCOMPARE(withModel("show late.json --row 1 --sequence 0").out, shown.out);
    VERIFY_EXIT(withModel("show late.json --trains answers"), 1, "^ error chat.mask-offset");
    VERIFY_EXIT(cli("show sound.json"), 0, "These are ids.");
  }

  void showGivesRunsAsJson() {
    const QJsonValue answer =
        withModel("show late.json --json").json().value("sequences")[1]["turns"][1];
    QCOMPARE(answer["role"], "assistant");
    QCOMPARE(answer["runs"][1], QJsonObject({{"index", 10},
                                             {"tokens", 1},
                                             {"part", "body"},
                                             {"trained", false},
                                             {"text", "Ask"},
                                             {"rule", "chat.mask-offset"}}));
    QCOMPARE(answer["runs"][3]["part"], "stop");
  }

  void showTakesTheFaultyOfManySequencesFirst() {
    std::vector<std::string> rows;
    rows.reserve(40);
    for (int row = 0; row < 40; ++row) {
      rows.push_back(
          fmt::format("<|im_start|>user\n{}<|im_end|>\n<|im_start|>assistant\n{}<|im_end|>", row,
                      row == 37 ? "Why⟦ not" : "⟦Why not"));
    }
    scratch().write("many.json", model_.jsonOf(rows));
    const ProgramResult shown = withModel("show many.json");
    VERIFY_EXIT(shown, 0, "24 more sequences are not shown");
    QVERIFY(shown.out.contains("sequence 37 ·") && !shown.out.contains("sequence 15 ·"));
  }

  void showRefusesWhatIsNotThere() {
    VERIFY_EXIT(cli("show late.json --row 2"), 2, "late.json: has 2 rows, and no row 2");
    VERIFY_EXIT(cli("show late.json --row 0 --sequence 1"), 2,
                "has 1 sequence in row 0, and no sequence 1");
    scratch().write("other.json", R"({"weights": [0.5, 1.5]})");
    VERIFY_EXIT(cli("show other.json"), 2, "has no ids to show");
  }

  void aSettingsFileMayAddAFamily() {
    scratch().write("own.yaml",
                    "version: 1\nchat-marker:\n  user: \"[Q]\\n\"\n  assistant: \"[A]\"\n"
                    "  stop: [\"[.]\", \"{eos}\"]\n  between: \"\\n\"\n");
    VERIFY_EXIT(withModel("check own.json"), 0, "no findings in labels and padding");
    VERIFY_EXIT(withModel("check own.json --settings own.yaml"), 0, "warning chat.stop-untrained");
    VERIFY_EXIT(withModel("check own.json --chat-marker 'user=[Q]' --chat-marker 'assistant=[A]'"),
                0, "your own markers: 1 chat of 2 turns");
  }

  void aFamilyThatIsNoneIsRefused() {
    for (const auto& [flagWords, words] :
         {std::pair{"--chat custom", "needs --chat-marker user=TEXT and assistant=TEXT"},
          {"--chat-marker user=Q", "needs --chat-marker user=TEXT and assistant=TEXT"},
          {"--chat-marker usr=Q", "the keys are aside, assistant"},
          {"--chat-marker user", "a marker must be UTF-8 text of 1 to 100 bytes"},
          {"--chat-marker user=Q --chat-marker assistant=Q", "Q is the header of two roles"},
          {"--chat-marker between=x", "between takes white space"},
          {"--chat qwen", "takes one of chatml"}}) {
      VERIFY_EXIT(cli(QString("check sound.json ") + flagWords), 2, words);
      VERIFY_EXIT(withModel(QString("show sound.json ") + flagWords), 2, words);
    }
  }
};

BATCHSCOPE_SUITE(ChatCommandsTest);

}  // namespace
}  // namespace batchscope::test

#include "chat_commands_test.moc"
