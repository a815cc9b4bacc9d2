#include <numeric>

#include <fmt/core.h>

#include "tests/support/chat_case.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// Writes out the short forms: S:, U:, A: and T: are ChatML's headers, and $ is its stop. Rows are
/// parted by " // ".
std::vector<std::string> rowsOf(QString text) {
  for (const auto& [form, written] : {std::pair{"S:", "<|im_start|>system\n"},
                                      {"U:", "<|im_start|>user\n"},
                                      {"A:", "<|im_start|>assistant\n"},
                                      {"T:", "<|im_start|>tool\n"},
                                      {"$", "<|im_end|>"}}) {
    text.replace(form, written);
  }
  std::vector<std::string> rows;
  for (const QString& row : text.split(" // ")) {
    rows.push_back(row.toStdString());
  }
  return rows;
}

ModelSpec withOtherFamilies(ModelSpec spec) {
  spec.markers.insert(spec.markers.end(),
                      {"<start_of_turn>", "<end_of_turn>", "<|user|>", "<|assistant|>",
                       "<|observation|>", "[gMASK]", "<sop>", "<sep>"});
  return spec;
}

class ChatRulesTest : public QObject {
  Q_OBJECT

  static void addColumns() {
    QTest::addColumn<QString>("text");
    QTest::addColumn<QString>("flagWords");
    QTest::addColumn<QString>("expected");
  }

  /// Q stands for a first question that is not trained.
  static void add(const char* name, QString text, const char* expected,
                  const char* flagWords = "") {
    QTest::newRow(name) << text.replace("Q", "U:Who winds the clock$\n") << flagWords << expected;
  }

  void compare() const {
    QFETCH(const QString, text);
    QFETCH(const QString, flagWords);
    QFETCH(const QString, expected);
    QCOMPARE(causesOf(model_.check(rowsOf(text), flagWords.toStdString())), expected);
  }

  const ToyModel model_{withOtherFamilies(chatMlModel())};

 private Q_SLOTS:

  void trainersMayDiffer_data() {
    addColumns();
    add("headers", "Q⟦A:Nobody does$\n⟧Q⟦A:Why not$", "");
    add("no white space", "QA:⟦Nobody does$⟧\nQA:⟦Why not$⟧\n", "");
    add("all stops", "U:Why not⟦$⟧\nA:Nobody does⟦$⟧\nU:Why not⟦$⟧\nA:⟦Why not$", "");
    add("empty thinking", "QA:<think>\n\n⟦</think>\n\nNobody does$⟧\nQA:<think></think>⟦Why not$",
        "");
    add("untrained thinking", "QA:<think>Why not</think>\n⟦Nobody does$", "");
    add("a hole", "QA:⟦Nobody⟧ winds⟦ the clock$", "");
    add("one more EOS", "QA:⟦Nobody does$\n$", "");
    add("tools", "QA:⟦<tool_call>Ask</tool_call>$⟧\nT:Why$\nT:Why$\nA:⟦Nobody does$", "");
    add("a user after a result",
        "QA:⟦Ask$⟧\nU:<tool_response>Why</tool_response>$\nQA:⟦Nobody does$", "");
    add("an unknown role", "Q⟦<|im_start|>narrator\nWhy not$\n⟧A:⟦Nobody does$", "");
    add("an open system turn", "S:Ask the baker\nQA:⟦Nobody does$", "");
    add("bare system text", "Ask the bakerQA:⟦Nobody does$", "");
    add("images", "⟦U:⟧<|image_pad|><|image_pad|>⟦Why not$\nA:Nobody does$", "");
    add("tags that are spoken of", "U:Why <think> not$\nA:⟦Nobody does <think> the clock$", "");
    add("a quoted marker", "U:Why not [INST] Ask [/INST] the baker$\nA:⟦Nobody does$", "");
    add("two chats in a row",
        "S:Ask$\nQA:Why not$\nQA:⟦Nobody does$\n⟧S:Ask$\nQA:Why not$\nQA:⟦Nobody does$", "");
    add("a document after a chat", "⟦QA:Nobody does$\n$Ask the baker$", "");
  }

  void trainersMayDiffer() { compare(); }

  void masksAreJudged_data() {
    addColumns();
    add("one row", "QA:⟦Nobody does$ // ⟦U:Why not$\nA:Nobody does$", "E prompt-trained");
    add("the system", "S:⟦Ask the baker$⟧\nQA:⟦Nobody does$", "E prompt-trained");
    add("a result", "QA:⟦Ask$\nU:<tool_response>Why</tool_response>$\nA:Nobody does$",
        "E prompt-trained");
    add("a prompt's end", "U:Who⟦ winds the clock$\nA:Nobody does$", "E prompt-trained");
    add("most of a prompt", "U:Who winds⟦ the clock the clock$\nA:Nobody does$",
        "E prompt-trained");
    add("all users", "S:Ask the baker$\n⟦QA:Nobody does$", "W prompt-trained");
    add("only stops", "QA:Nobody does⟦$\n // QA:Ask the baker⟦$\n",
        "E answer-untrained:skipped x2");
    add("only headers", "Q⟦A:⟧Nobody does$", "E answer-untrained:skipped");
    add("a prefill", "QA:Ask⟦ the baker$ // QA:Ask⟦ the clock$", "W mask-offset:first-token x2");
    add("in the whole text", "⟦QA:⟧Nobody does$\n⟦QA:Why not$", "W answer-untrained:skipped");
    add("late", "QA:Nobody⟦ does$\n<|im_start|>⟧user\nWhy$\nA:Why⟦ not$\n",
        "E mask-offset:late x2");
    add("late, with thinking",
        "QA:<think>⟦</think>Nobody does$\n<|im_start|>⟧user\nWhy$\nA:⟦Why not$",
        "E mask-offset:late");
    add("several tokens", "QA:Ask the⟦ baker the clock$", "W mask-offset:first-token");
    add("a call's tag", "QA:<tool_call>⟦Ask the baker</tool_call>$", "W mask-offset:first-token");
    add("the only token", "QA:Nobody⟦$\n // QA:Why⟦$\n", "E mask-offset:first-token x2");
    add("both ends", "QA:Ask⟦ the baker the clock⟧$", "W mask-offset:first-token");
    add("early", "Q<|im_start|>assistant⟦\nAsk the baker⟧$", "E stop-untrained:early");
    add("no stop at all", "QA:⟦Nobody does⟧$\nQA:⟦Why not⟧$", "W stop-untrained x2");
    add("only the last stop", "QA:⟦Nobody does⟧$\nQA:⟦Why not$", "W stop-untrained");
    add("one stop", "QA:⟦Nobody does$⟧\nQA:⟦Why not⟧$", "E stop-untrained");
  }

  void masksAreJudged() { compare(); }

  void theIntentMakesEachDepartureAnError_data() {
    addColumns();
    const char* whole = "⟦QA:Nobody does$\nQA:Why not$";
    const char* answers = "QA:⟦Nobody does$⟧\nQA:⟦Why not$";
    const char* last = "QA:Nobody does$\nQA:⟦Why not$";
    add("whole", whole, "", "--trains whole");
    add("whole for answers", whole, "E prompt-trained x2", "--trains answers");
    add("whole for last", whole, "E prompt-trained x2", "--trains last");
    add("answers", answers, "", "--trains answers");
    add("answers for whole", answers, "E answer-untrained:prompt x2", "--trains whole");
    add("answers for last", answers, "E prompt-trained", "--trains last");
    add("last", last, "", "--trains last");
    add("last for answers", last, "E answer-untrained:skipped", "--trains answers");
    add("last, with a tool", "QA:⟦Ask$⟧\nT:Why$\nA:⟦Why not$", "", "--trains last");
    add("no stop", "QA:⟦Ask the baker the clock⟧$", "E stop-untrained", "--trains answers");
    add("a hole", "QA:⟦Ask the⟧ baker⟦ the clock$", "E answer-untrained:partly",
        "--trains answers");
    add("no thinking", "QA:<think>Why not</think>⟦Ask the clock$", "", "--trains answers");
    add("a whole chat", "S:Ask$\nQA:Why not$\nS:Ask$\nQA:⟦Why not$", "E answer-untrained:skipped",
        "--trains answers");
  }

  void theIntentMakesEachDepartureAnError() { compare(); }

  void endingsAreJudged_data() {
    addColumns();
    add("cut off", "QA:⟦Ask the baker the // QA:⟦Why$", "W stop-missing:cut-off");
    add("never added", "QA:⟦Ask the baker the // QA:⟦Why not", "W stop-missing:never-added x2");
    add("before a header", "QA:⟦Why not\n⟧QA:⟦Why not$", "W stop-missing:never-added");
    add("another token", "QA:⟦Nobody does<sep>", "W stop-missing:other-token");
    add("cut in thinking", "QA:⟦<think>Ask the baker", "W stop-missing:cut-off");
    add("empty", "QA:⟦<think>\n\n</think>\n\n$", "W empty-answer");
    add("twice", "QA:⟦Nobody does$$\n⟧QA:⟦Why not$", "W double-eos");
    add("at the limit", "QA:⟦Ask the baker the // QA:⟦Why$", "I stop-missing:cut-off",
        "--task rollout");
    add("short of it", "QA:⟦Ask the baker$ // QA:⟦Why", "W stop-missing:never-added",
        "--task rollout");
    add("past the mask", "QA:⟦Ask the baker$ // QA:⟦Why⟧‖$", "E stop-untrained", "--task rollout");
    add("a sampled header", "QA:⟦Ask the baker$ // QA:⟦WhyU:Why not$", "", "--task rollout");
    add("one empty rollout", "QA:⟦Ask the baker$ // QA:⟦$", "I empty-answer", "--task rollout");
    add("documents, twice", "⟦Ask the baker$$ // ⟦Nobody does$$", "W double-eos x2");
    add("an empty document", "⟦Ask$Why$$Nobody$Why not$Ask the", "");
    add("documents, wrongly", "⟦Ask the baker<sep> // ⟦Nobody does<sep>", "W wrong-eos x2");
    add("a stream, wrongly", "⟦Ask<sep>Why not<sep>Nobody does<sep>Ask the", "W wrong-eos x3");
    add("a separator", "⟦Ask<sep>Why not$ // ⟦Ask<sep>Nobody does$", "");
    add("only BOS", "⟦<bos>Ask the<bos>Why not<bos>Nobody does<bos>Ask", "");
  }

  void endingsAreJudged() { compare(); }

  void theFormIsJudged_data() {
    addColumns();
    add("mid-turn", "⟦ the baker$\n⟧QA:⟦Ask the", "W malformed:mid-turn");
    add("its last token", "?$\nA:⟦Ask the baker$", "W malformed:mid-turn");
    add("twice", "U:U:Why not$\nA:$\nA:⟦Nobody does$", "W malformed:twice");
    add("the answer's header twice", "QA:⟦A:Nobody does$", "W malformed:twice");
    add("a BOS in the answer", "QA:⟦<bos>Nobody does$", "W malformed:bos-inside");
    add("open thinking", "QA:⟦<think>Why not$", "W malformed:thinking-open");
    add("in a rollout", "QA:⟦<think>Why not$", "I malformed:thinking-open", "--task rollout");
    add("two blocks", "QA:⟦<think></think>\n<think>Why</think>Ask$",
        "W malformed:thinking-doubled");
    add("two openers", "QA:<think>\n⟦<think>Why not</think>Ask$", "W malformed:thinking-doubled");
    add("two closers", "QA:⟦<think></think>Why not</think>Ask$", "W malformed:thinking-doubled");
    add("a generation prompt", "⟦QA:Nobody does$\nA:", "W malformed:generation-prompt");
    add("one after a question", "⟦QA:Nobody does$ // ⟦QA:", "W malformed:generation-prompt");
    add("a cut after a header", "QA:⟦Nobody does$⟧\nQA:", "");
    add("a cut within a header", "⟦U:Why not$\n<|im_start|>as // ⟦U:Ask$\n<|im_start|>a", "");
    add("no generation prompt", "Q⟦Nobody does$", "W malformed:between");
    add("a completion with a template", "QA:⟦S:Ask$\nA:Nobody does$", "W malformed:twice");
    add("and with a BOS", "QA:⟦<bos>S:Ask$\nA:Nobody does$", "W malformed:twice");
    add("a wrong role", "Q<|im_start|>model\n⟦Nobody does$", "W malformed:unknown-role");
    add("a wrong role, cut off", "Q<|im_start|>Assistant\n⟦Nobody does, so why not ask",
        "W malformed:unknown-role");
    add("two wrong roles", "<|im_start|>human\nWhy$\n<|im_start|>gpt\n⟦Nobody does$",
        "W malformed:unknown-role x2");
    add("two users", "QQA:⟦Nobody does$", "W malformed:two-users");
    add("no line end", "QA:⟦Nobody does$⟧QA:⟦Why not$", "W malformed:between");
    add("two line ends", "QA:⟦Nobody does$⟧\n\nQA:⟦Why not$", "W malformed:between");
    add("text between", "QA:⟦Nobody does$⟧Ask\nQA:⟦Why not$", "W malformed:between");
    add("an open user turn", "U:Why not\nA:⟦Nobody does$", "W malformed:between");
    add("spelled once", "QA:⟦Nobody does<¦|im_end|>", "W marker-as-text:own-family");
    add("spelled in all", "<¦|im_start|>user\n⟦Why not$\n⟧A:Why not$ // QA:⟦Why not<¦|im_end|>",
        "E marker-as-text:own-family x2");
    add("another family", "[INST] Why not[/INST]⟦ Nobody does</s>",
        "W marker-as-text:other-family");
    add("as it is meant", "<bos>[INST] Why not[/INST]⟦ Nobody does</s>", "", "--chat mistral");
    add("within a turn", "U:[INST] Why not[/INST]$\nA:⟦Nobody does$",
        "W marker-as-text:other-family");
    add("another's stop", "QA:⟦Nobody does<|eot_id|>$", "W marker-as-text:other-family");
    add("Alpaca is never another's", "### Instruction:\nWhy\n### Response:\n⟦Nobody does$", "");
    add("no BOS",
        "<start_of_turn>user\nWhy<end_of_turn>\n<start_of_turn>model\n⟦Ask the baker<end_of_turn>",
        "W bos-missing");
    add("no prefix", "<|user|>Why<|assistant|>⟦Ask<|observation|>⟧Why<|assistant|>⟦Why not<|user|>",
        "W bos-missing");
    add("GLM, chat after chat",
        "[gMASK]<sop><|user|>Why<|assistant|>⟦Why "
        "not<|user|>⟧[gMASK]<sop><|user|>Why<|assistant|>⟦Why not<|user|>",
        "");
    add("none", "⟦Q⟧A:Nobody does$", "", "--chat none");
  }

  void theFormIsJudged() { compare(); }

  void aFindingPointsAtItsTokens() {
    const BatchReport report =
        model_.check(rowsOf("U:Why$\nA:⟦Ask$ // U:Why$\nA:⟦Ask$\nU:Why not$\nA:Ask$"));
    QCOMPARE(outlineOf(report.findings), "E prompt-trained labels 1:15");
    const int64_t width = packingOf(report).width;
    QCOMPARE(toVector(report.findings[0].offenders), (Ints{width + 15, width + 16}));
    QCOMPARE(report.remark(), "trained: answers and their stop tokens; user 50.0%, assistant 100%");
  }

  void aStopThatIsThePadIdIsBlamedOnce() {
    ModelSpec spec = chatMlModel();
    spec.pad = spec.eos;
    const ToyModel model(spec);
    QCOMPARE(causesOf(model.check(rowsOf("⟦U:Why not⟧$⟦\nA:Nobody does⟧$⟦\n"))),
             "E stop-untrained:pad");
    QCOMPARE(causesOf(model.check(rowsOf("U:Why not$\nA:⟦Nobody does$ // ⟦Ask the baker⟧$"))),
             "W eos-masked");
  }

  void thePaddingShowsThePadIdToo() {
    QCOMPARE(causesOf(model_.check(rowsOf("⟦U:Why not⟧$⟦\nA:Nobody does⟧$⟦\n⟧‖$$"))),
             "E stop-untrained:pad");
  }

  void generationMayStopAtThePadId() {
    const ToyModel model(chatMlModel());
    const std::vector<std::string> answers = rowsOf("U:Why not$\nA:⟦Nobody does<pad>");
    const std::vector<std::string> documents{"⟦Ask the baker<pad>", "⟦Nobody does<pad>"};
    QCOMPARE(causesOf(model.check(answers)), "W stop-missing:other-token");
    QCOMPARE(causesOf(model.check(documents)), "W wrong-eos x2");
    model.write("generation_config.json",
                fmt::format(R"({{"eos_token_id": [{}]}})", model.idOf("<pad>")));
    QCOMPARE(causesOf(model.check(answers)), "");
    QCOMPARE(causesOf(model.check(documents)), "");
  }

  void aTokenMayStraddleABorder() {
    const ToyModel model({.pieces = {"?<", ".</", ">\n<", ">\n", ">Why", "<", "assistant>"}});
    const std::string first =
        "<user>Who winds?</user>\n<assistant>⟦Nobody does.</assistant>\n<⟧user>Why not?</user>\n";
    QCOMPARE(causesOf(model.check({first + "<assistant>⟦Ask the baker.</assistant>\n"})), "");
    QCOMPARE(causesOf(model.check({first + "<assistant>Ask⟦ the baker.</assistant>\n"})),
             "W mask-offset:first-token");
  }

  void sentencePieceMayAddSpaces() {
    ModelSpec spec = chatMlModel();
    spec.isByteLevel = false;
    spec.pieces = {" user", " assistant"};
    const BatchReport report =
        ToyModel(spec).check({"<|im_start|> user\nWhy not<|im_end|> \n<|im_start|> assistant\n⟦Ask "
                              "the baker<|im_end|> \n"});
    QCOMPARE(causesOf(report), "");
    QCOMPARE(report.remark(), "trained: answers and their stop tokens; user 0%, assistant 100%");
  }

  void theTemplateSaysWhatTheModelWrites() {
    const auto causesUnder = [](const char* text, const char* chat) {
      ModelSpec spec = chatMlModel();
      spec.chatTemplate = text;
      return causesOf(ToyModel(spec).check(rowsOf(chat)));
    };
    const char* tight = "U:Why not$A:⟦Ask the baker$";
    QCOMPARE(causesUnder(R"({{- '<|im_start|>' + text + '<|im_end|>\n' }} {%- endfor %})", tight),
             "W malformed:between");
    QCOMPARE(causesUnder("{{ '<|im_start|>' + text + '<|im_end|>' }}", tight), "");
    QCOMPARE(causesUnder(R"({{ '<|im_start|>' + text + '<|im_end|>\n' }} {% endfor %})",
                         "U:Why not$\n A:⟦Ask the baker$"),
             "");
    const char* withBos = R"({{ bos_token + '<|im_start|>' + text + '<|im_end|>\n' }})";
    QCOMPARE(causesUnder(withBos, "U:Why not$\nA:⟦Ask the baker$"), "W bos-missing");
    QCOMPARE(causesUnder(withBos, "<bos>U:Why not$\nA:⟦Ask the baker$"), "");
  }

  void aLongSystemTurnAndAQuestionAreAChat() {
    const BatchReport report = model_.check(
        {"⟦<|im_start|>system\nAsk the baker who winds the clock, and if nobody does, ask why "
         "not.<|im_end|>\n<|im_start|>user\nWhy<|im_end|>\n"});
    QVERIFY(packingOf(report).chats);
  }

  void plainTextStaysPlain() {
    const std::string prose =
        "⟦Ask the baker, and the user: who winds the clock? Nobody does, so why not ask the "
        "assistant.";
    const std::string quoting = prose + "\nUser: Why\nAssistant: Ask\n[INST] Why [/INST] Ask";
    const std::string code = prose + "<|im_start|>user\\n{q}<|im_end|>" + prose;
    for (const std::vector<std::string>& rows :
         {std::vector{prose}, {prose + "U", code}, {quoting, prose + "1", prose + "2"}}) {
      const BatchReport report = model_.check(rows);
      QCOMPARE(causesOf(report), "");
      QVERIFY(!packingOf(report).chats);
      QVERIFY(report.coverage().isWhole());
    }
    QCOMPARE(model_.check({prose}, "--trains answers").coverage().missed, "turns");
  }

  void shiftedLabelsMayKeepAStopThatTheIdsLack() {
    const std::vector<NamedTensor> whole = model_.batchOf(rowsOf("U:Why not$\nA:⟦Ask the baker$"));
    const Ints ids = intsOf(whole[0].tensor);
    const Ints labels = intsOf(whole[1].tensor);
    const Shape shape{1, std::ssize(ids) - 1};
    const BatchReport report =
        model_.check({{"input_ids", tensorOf(shape, {ids.begin(), ids.end() - 1})},
                      {"shift_labels", tensorOf(shape, {labels.begin() + 1, labels.end()})}});
    QCOMPARE(causesOf(report), "");
    QCOMPARE(report.remark(), "trained: answers and their stop tokens; user 0%, assistant 100%");
  }

  void aLaterPromptsFirstLabelMayBeTheStop() {
    std::vector<NamedTensor> batch =
        model_.batchOf(rowsOf("U:Why$\nA:⟦Ask the baker⟧U:Why$\nA:⟦Ask the baker$"));
    Ints labels = intsOf(batch[1].tensor);
    labels[12] = model_.idOf("<|im_end|>");
    batch[1].tensor = tensorOf(batch[1].tensor.shape(), labels);
    QCOMPARE(causesOf(model_.check(batch)), "");
  }

  void aSliceOfALongerTextGetsNoChatRules() {
    std::vector<NamedTensor> batch = model_.batchOf(rowsOf("⟦ the baker$\n⟧U:Why$\nA:⟦Ask the"));
    Ints positions(batch[0].tensor.size());
    std::iota(positions.begin(), positions.end(), 40);
    batch.push_back({"position_ids", tensorOf(batch[0].tensor.shape(), positions)});
    const BatchReport report = model_.check(batch);
    QCOMPARE(causesOf(report), "");
    QCOMPARE(report.unchecked.back().lacks, "the whole batch, dumped before it is sharded");
  }

  void withoutATokenizerAChatSaysWhatItLacks() {
    const auto lacksOf = [this](const char* text) {
      const BatchReport report = reportOn(dumpOf(model_.batchOf(rowsOf(text))));
      return std::ranges::count(report.unchecked, "--tokenizer, to find the turns",
                                &Unchecked::lacks);
    };
    QCOMPARE(lacksOf("U:Why not$\nA:⟦Ask the baker$"), 9);
    QCOMPARE(lacksOf("⟦U:Why not$\nA:Ask the baker$"), 0);
  }
};

BATCHSCOPE_SUITE(ChatRulesTest);

}  // namespace
}  // namespace batchscope::test

#include "chat_rules_test.moc"
