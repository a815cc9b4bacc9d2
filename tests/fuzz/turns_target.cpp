// The turn finder, the rules on chats and the views of them, on arbitrary text.
//
// Each ASCII byte is a token, so the markers of all families can be spelt. A byte from 0x80 on is
// one of a few added tokens, or one of the pieces that straddle the border of a marker.

#include <array>

#include "engine/core/json_writer.h"
#include "engine/core/options.h"
#include "engine/page/page.h"
#include "engine/session/session.h"
#include "engine/tokenizer/load.h"
#include "tests/fuzz/harness.h"

namespace batchscope::fuzz {
namespace {

constexpr int64_t asciiTokens = 128;
constexpr std::array<std::string_view, 8> addedTokens{
    "<s>", "</s>", "<|im_start|>", "<|im_end|>", "<think>", "</think>", "[INST]", "<|eot_id|>"};
constexpr std::array<std::string_view, 8> straddlingPieces{"",     "\n\n",      ".<|",       "|>\n",
                                                           "user", "assistant", " [/INST] ", ":\n"};

/// These bytes are no tokens, and steer the batch.
enum Control : char { ToggleTraining = '~', ToggleMask = '^', StartSequence = '`' };

tokenizer::SharedTokenizer tokenizerOfBytes() {
  JsonWriter json;
  json.key("added_tokens").beginArray();
  int64_t id = asciiTokens;
  for (const std::string_view token : addedTokens) {
    json.beginObject();
    json.key("id").integer(id++);
    json.key("content").text(token);
    json.key("special").boolean(true);
    json.endObject();
  }
  json.endArray();
  json.key("decoder").beginObject();
  json.key("type").text("Fuse");
  json.endObject();
  json.key("model").beginObject();
  json.key("type").text("BPE");
  json.key("vocab").beginObject();
  for (int64_t byte = 0; byte < asciiTokens; ++byte) {
    json.key(std::string(1, static_cast<char>(byte))).integer(byte);
  }
  for (const std::string_view piece : straddlingPieces) {
    json.key(piece).integer(id++);
  }
  json.endObject();
  json.endObject();
  return tokenizer::tokenizerFromText("bytes", json.finish(), context().progress);
}

Dump batchOfText(std::string_view text, bool isShifted) {
  std::vector<int64_t> ids;
  std::vector<int64_t> labels;
  std::vector<int64_t> mask;
  std::vector<int64_t> positions;
  bool isTrained = false;
  bool isHidden = false;
  int64_t position = 0;
  for (const char byte : text) {
    isTrained = isTrained != (byte == ToggleTraining);
    isHidden = isHidden != (byte == ToggleMask);
    position = byte == StartSequence ? 0 : position;
    if (byte != ToggleTraining && byte != ToggleMask && byte != StartSequence) {
      // One id more than the vocabulary has is among these.
      const auto code = static_cast<uint8_t>(byte);
      ids.push_back(code < asciiTokens ? code : asciiTokens + (code - asciiTokens) % 17);
      labels.push_back(isTrained ? ids.back() : -100);
      mask.push_back(isHidden ? 0 : 1);
      positions.push_back(position++);
    }
  }
  if (isShifted && !labels.empty()) {
    std::ranges::rotate(labels, labels.begin() + 1);
  }
  const auto row = [](const std::vector<int64_t>& values) {
    return Tensor(DType::Int64, {1, std::ssize(values)}, HostArray<int64_t>::copyOf(values));
  };
  Dump dump{.source = "turns"};
  dump.add({{"input_ids", row(ids)},
            {isShifted ? "shift_labels" : "labels", row(labels)},
            {"position_ids", row(positions)}});
  if (std::ranges::count(mask, 0) > 0) {
    dump.add({{"attention_mask", row(mask)}});
  }
  return dump;
}

}  // namespace

void takeTurns(const std::string& input) {
  static const session::Session session = [] {
    Settings settings;
    settings.setText(options::bosId, "128").setText(options::eosId, "129");
    return session::Session(settings).withTokenizer(tokenizerOfBytes());
  }();
  for (const bool isShifted : {false, true}) {
    const auto opened = session::OpenInput::of(batchOfText(input, isShifted));
    page::pageOfCheck(context(), session, {session.check(context(), opened), opened.dump});
  }
}

}  // namespace batchscope::fuzz
