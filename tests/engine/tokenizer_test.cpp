#include <QScopeGuard>

#include "engine/core/options.h"
#include "engine/tokenizer/load.h"
#include "tests/support/builders.h"
#include "tests/support/devices.h"
#include "tests/support/suite.h"

namespace batchscope::test {
namespace {

/// The pieces have the ids from 0 on, and the special token `<é>` has 20.
std::string tokenizerJson(std::string_view decoder, const std::vector<std::string>& pieces) {
  std::string vocabulary;
  for (size_t id = 0; id < pieces.size(); ++id) {
    vocabulary += fmt::format(R"({}"{}": {})", id == 0 ? "" : ", ", pieces[id], id);
  }
  return fmt::format(R"({{"added_tokens": [{{"id": 20, "content": "<é>", "special": true}}],
                          "decoder": {}, "model": {{"vocab": {{{}}}}}}})",
                     decoder, vocabulary);
}

tokenizer::Tokenizer tokenizerOf(const std::string& json) {
  return tokenizer::tokenizerFromText("test", json, strictContext().progress)->tokenizer;
}

tokenizer::Tokenizer tokenizerOf(std::string_view decoder, const std::vector<std::string>& pieces) {
  return tokenizerOf(tokenizerJson(decoder, pieces));
}

tokenizer::SharedTokenizer tokenizerAt(const std::string& source) {
  return tokenizer::loadTokenizer(source, strictContext().progress);
}

class TokenizerTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:

  void byteLevelJoinsBytesAcrossTokens() {
    const auto bytes = tokenizerOf(R"({"type": "ByteLevel"})", {"Hi", "ĠæĹ", "¥", "Ċ"});
    QCOMPARE(bytes.decode(Ints{0, 1, 2, 3, 20}, false), "Hi 日\n<é>");
    QCOMPARE(bytes.decode(Ints{1, 0}, false), " \uFFFDHi");
    QCOMPARE(bytes.display(1), " \\xe6\\x97");
    QCOMPARE(bytes.display(20), "<é>");
  }

  void aSequenceOfStepsAsLlamaHas() {
    const auto llama = tokenizerOf(R"({"type": "Sequence", "decoders": [
        {"type": "Replace", "pattern": {"String": "▁"}, "content": " "}, {"type": "ByteFallback"},
        {"type": "Fuse"}, {"type": "Strip", "content": " ", "start": 1, "stop": 0}]})",
                                   {"▁a", "<0xC3>", "<0xA9>"});
    QCOMPARE(llama.decode(Ints{0, 1, 2, 0}, false), "aé a");
    QCOMPARE(llama.decode(Ints{1, 2, 1}, false), "\uFFFD\uFFFD\uFFFD");
    QCOMPARE(llama.display(0), " a");
    QCOMPARE(llama.display(1), "\\xc3");
  }

  void wordMarkersBecomeSpaces() {
    const Ints ids{0, 1, 2};
    QCOMPARE(tokenizerOf(R"({"type": "Metaspace"})", {"▁a", "b", "▁c"}).decode(ids, false), "ab c");
    QCOMPARE(tokenizerOf(R"({"type": "Metaspace", "prepend_scheme": "never"})", {"▁a", "b", "▁c"})
                 .decode(ids, false),
             " ab c");
    QCOMPARE(tokenizerOf(R"({"type": "BPEDecoder", "suffix": "</w>"})", {"a", "b</w>", "c</w>"})
                 .decode(ids, false),
             "ab c");

    const auto bert =
        tokenizerOf(R"({"type": "WordPiece", "prefix": "##", "cleanup": true})", {"a", "##b", "."});
    QCOMPARE(bert.decode(Ints{0, 1, 0, 2}, false), "ab a.");
    QCOMPARE(bert.display(1), "##b");
    QVERIFY(bert.runningTextOf(0) == " a" && bert.runningTextOf(1) == "b");
  }

  void idsWithNoPieceAreDroppedButShown() {
    const auto plain = tokenizerOf("null", {"a", "b"});
    const Ints ids{0, -100, 20, 7, 1, 21};
    QCOMPARE(plain.decode(ids, false), "a <é> b");
    QCOMPARE(plain.decode(ids, true), "a b");
    QCOMPARE(plain.display(-100), "<-100>");
    QVERIFY(!plain.pieceOf(7) && plain.runningTextOf(7).empty());
  }

  void addedTokensWinOverAUnigramVocabulary() {
    const auto unigram = tokenizerOf(R"({"added_tokens": [{"id": 0, "content": "new"}],
                                         "model": {"vocab": [["old", 0], ["b", -1.5]]}})");
    QCOMPARE(unigram.decode(Ints{0, 1}, true), "new b");
    QCOMPARE(unigram.idOf("b"), 1);
  }

  void whatCannotBeDecodedIsRefused() {
    VERIFY_REFUSED(tokenizerOf(R"({"type": "CTC"})", {}), "CTC");
    VERIFY_REFUSED(tokenizerOf(R"({"type": "Replace", "pattern": {"Regex": "a"}})", {}), "Regex");
    VERIFY_REFUSED(tokenizerOf("{}"), "model.vocab");
    VERIFY_REFUSED(tokenizerOf(R"({"model": {"vocab": {"a": 99999999999}}})"), "no id");
    for (const char* entry : {R"("a": "0")", R"("a": [0])", R"("a": {"b": 0})", R"("a": 0.5)"}) {
      VERIFY_REFUSED(tokenizerOf(fmt::format(R"({{"model": {{"vocab": {{{}}}}}}})", entry)),
                     "no id");
    }
    for (const char* entry : {"0", "[]", R"([0, "a"])", R"([["a"]])", R"({"a": 0})"}) {
      VERIFY_REFUSED(tokenizerOf(fmt::format(R"({{"model": {{"vocab": [{}]}}}})", entry)),
                     "no text");
    }
    VERIFY_REFUSED(tokenizerOf(R"({"model": {"vocab": {"a": 0}, "merges": [["a", )"), "cut off");
  }

  void onlyTheModelsOwnVocabularyCounts() {
    const auto sorted = tokenizerOf(R"({"before": {"vocab": {"x": 2}}, "model": {
        "merges": [["a", "b"], {"vocab": {"y": 3}}], "vocab": {"merges": 1, "vocab": 0}},
        "added_tokens": [{"id": 4, "content": "c"}]})");
    QCOMPARE(sorted.decode(Ints{0, 1, 2, 3, 4}, false), "vocab merges c");
  }

  void theTemplateIsTakenWhereTransformersTakesIt() {
    const Scratch scratch;
    const std::string file = scratch.write("tokenizer.json", R"({"model": {"vocab": {"a": 0}}})");
    scratch.write("config.json", R"({"bos_token_id": 0})");
    scratch.write(
        "tokenizer_config.json",
        R"({"chat_template": [{"name": "default", "template": "a"}, {"template": "b"}]})");
    QCOMPARE(tokenizerAt(file)->model.chatTemplate, "ab");
    QVERIFY(!tokenizerAt(file)->model.templateBosId);
    scratch.write("chat_template.json", R"({"chat_template": "c"})");
    QCOMPARE(tokenizerAt(file)->model.chatTemplate, "c");
    scratch.write("chat_template.jinja", "d");
    QCOMPARE(tokenizerAt(file)->model.chatTemplate, "d");
  }

  void theFilesBesideItSupplySettings() {
    const Scratch scratch;
    VERIFY_REFUSED(tokenizerAt(scratch.path("")), "no tokenizer.json");
    const std::string file = scratch.write("tokenizer.json", tokenizerJson("null", {"a", "b"}));
    QVERIFY(tokenizerAt(file)->model.settings.given().empty());

    scratch.write("special_tokens_map.json", R"({"pad_token": {"content": "b"}})");
    QCOMPARE(tokenizerAt(file)->model.settings.integerIfAny(options::padId), 1);

    scratch.write("tokenizer_config.json", R"({"pad_token": "<é>"})");
    const std::string config =
        scratch.write("config.json", R"({"image_token_id": 8, "video_token_id": 9})");
    const Settings settings = tokenizerAt(scratch.path(""))->model.settings;
    QCOMPARE(settings.integerIfAny(options::padId), 20);
    QCOMPARE(settings.integers(options::placeholderId), (Ints{8, 9}));
    QVERIFY(settings.isFrom(options::padId, Source::Tokenizer));

    QVERIFY(tokenizer::looksLikeTokenizer(scratch.path("")));
    QVERIFY(tokenizer::looksLikeTokenizer(scratch.write("renamed.json", contentOf(file))));
    QVERIFY(!tokenizer::looksLikeTokenizer(config));
  }

  void generationMayStopAtSeveralIds() {
    const Scratch scratch;
    scratch.write("tokenizer.json", tokenizerJson("null", {"a", "b", "c"}));
    scratch.write("tokenizer_config.json", R"({"pad_token": "a", "eos_token": "c"})");
    scratch.write("generation_config.json", R"({"eos_token_id": [0, 1, 2]})");
    scratch.write("config.json", R"({"architectures": ["T5ForConditionalGeneration"],
        "is_encoder_decoder": true, "decoder_start_token_id": 0})");
    const tokenizer::ModelFiles model = tokenizerAt(scratch.path(""))->model;
    QCOMPARE(model.settings.integers(options::eosId), (Ints{2, 1}));
    QCOMPARE(model.settings.integerIfAny(options::eosId), 2);
    QCOMPARE(model.settings.integerIfAny(options::decoderStartId), 0);
    QVERIFY(model.isEncoderDecoder && model.architecture == "T5ForConditionalGeneration");
  }

  void aModelIsFoundInTheCache() {
    const Scratch cache;
    const auto restore =
        qScopeGuard([old = qgetenv("HF_HUB_CACHE")] { qputenv("HF_HUB_CACHE", old); });
    qputenv("HF_HUB_CACHE", cache.path("").c_str());
    for (const char* revision : {"a", "b", "c"}) {
      cache.write(fmt::format("models--lab--tiny/snapshots/{}/tokenizer.json", revision),
                  tokenizerJson("null", {revision}));
    }
    QVERIFY(tokenizerAt("lab/tiny")->tokenizer.pieceOf(0));
    cache.write("models--lab--tiny/refs/main", "b");
    QCOMPARE(tokenizerAt("lab/tiny")->tokenizer.display(0), "b");
    VERIFY_REFUSED(tokenizerAt("lab/other"), "lab/other", "Download");
  }
};

BATCHSCOPE_SUITE(TokenizerTest);

}  // namespace
}  // namespace batchscope::test

#include "tokenizer_test.moc"
