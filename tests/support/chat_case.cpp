#include "tests/support/chat_case.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/core/text.h"

namespace batchscope::test {
namespace {

/// Returns a piece as a tokenizer.json spells it.
std::string spelled(std::string_view piece, bool isByteLevel) {
  const auto isVisible = [](int byte) {
    return (byte > ' ' && byte <= '~') || (byte > 160 && byte != 173);
  };
  std::string text;
  for (const char letter : piece) {
    const int byte = static_cast<uint8_t>(letter);
    if (!isByteLevel) {
      text += byte == ' ' ? "▁" : std::string(1, letter);
      continue;
    }
    int hidden = 0;
    for (int before = 0; before < byte; ++before) {
      hidden += isVisible(before) ? 0 : 1;
    }
    appendUtf8(text, isVisible(byte) ? byte : 256 + hidden);
  }
  return text;
}

}  // namespace

ModelSpec chatMlModel() {
  return {.markers = {"<|im_start|>", "<|im_end|>", "<think>", "</think>", "<tool_call>",
                      "</tool_call>", "<tool_response>", "</tool_response>", "<|image_pad|>"},
          .chatTemplate =
              R"({{ '<|im_start|>' + role + '\n' + content + '<|im_end|>' + '\n' }})"
              R"({% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %})",
          .eos = "<|im_end|>"};
}

ToyModel::ToyModel(const ModelSpec& spec) {
  std::vector<std::string> pieces = spec.pieces;
  pieces.insert(pieces.end(), {"system", "user", "assistant", "Who", " winds", " the", " clock",
                               "Nobody", " does", "Why", " not", "Ask", " baker", "\n\n"});
  for (int byte = 0; byte < (spec.isByteLevel ? 256 : 128); ++byte) {
    pieces.emplace_back(1, static_cast<char>(byte));
  }
  JsonWriter json;
  json.key("decoder").beginObject();
  json.key("type").text(spec.isByteLevel ? "ByteLevel" : "Metaspace");
  json.endObject();
  json.key("model").beginObject();
  json.key("vocab").beginObject();
  for (const std::string& piece : pieces) {
    json.key(spelled(piece, spec.isByteLevel)).integer(ids_.emplace(piece, size()).first->second);
  }
  json.endObject();
  json.endObject();

  std::vector<std::string> added = spec.markers;
  added.insert(added.end(), {"<bos>", "<eos>", "<pad>"});
  json.key("added_tokens").beginArray();
  for (const std::string& marker : added) {
    json.beginObject();
    json.key("id").integer(ids_.emplace(marker, size()).first->second);
    json.key("content").text(marker);
    json.key("special").boolean(true);
    json.endObject();
  }
  json.endArray();
  scratch_.write("tokenizer.json", json.finish());

  JsonWriter config;
  config.key("bos_token").text("<bos>");
  config.key("eos_token").text(spec.eos);
  config.key("pad_token").text(spec.pad);
  config.key("chat_template").text(spec.chatTemplate);
  scratch_.write("tokenizer_config.json", config.finish());
  padId_ = idOf(spec.pad);
}

EncodedText ToyModel::encode(std::string_view text) const {
  constexpr size_t longestPiece = 40;
  EncodedText encoded{.realLength = INT64_MAX};
  bool isTrained = false;
  const auto takes = [&text](std::string_view sign) {
    const bool isThere = text.starts_with(sign);
    text.remove_prefix(isThere ? sign.size() : 0);
    return isThere;
  };
  while (!text.empty()) {
    if (const bool opens = takes("⟦"); opens || takes("⟧")) {
      isTrained = opens;
    } else if (takes("‖")) {
      encoded.realLength = std::ssize(encoded.ids);
    } else if (!takes("¦")) {
      std::string piece(text.substr(0, longestPiece));
      while (!ids_.contains(piece)) {
        piece.pop_back();
      }
      encoded.ids.push_back(idOf(piece));
      encoded.isTrained.push_back(isTrained);
      text.remove_prefix(piece.size());
    }
  }
  encoded.realLength = std::min(encoded.realLength, std::ssize(encoded.ids));
  return encoded;
}

std::vector<NamedTensor> ToyModel::batchOf(const std::vector<std::string>& rows) const {
  std::vector<EncodedText> texts;
  int64_t width = 0;
  for (const std::string& row : rows) {
    width = std::max(width, std::ssize(texts.emplace_back(encode(row)).ids));
  }
  Ints ids;
  Ints labels;
  Ints mask;
  for (const EncodedText& text : texts) {
    for (int64_t index = 0; index < width; ++index) {
      const bool isText = index < std::ssize(text.ids);
      ids.push_back(isText ? text.ids[index] : padId_);
      labels.push_back(isText && text.isTrained[index] ? ids.back() : -100);
      mask.push_back(index < text.realLength ? 1 : 0);
    }
  }
  const Shape shape{std::ssize(rows), width};
  return {{"input_ids", tensorOf(shape, ids)},
          {"labels", tensorOf(shape, labels)},
          {"attention_mask", tensorOf(shape, mask)}};
}

std::string ToyModel::jsonOf(const std::vector<std::string>& rows) const {
  std::vector<std::string> members;
  for (const auto& [name, tensor] : batchOf(rows)) {
    const Ints values = intsOf(tensor);
    std::vector<Ints> table;
    for (auto row = values.begin(); row != values.end(); row += tensor.shape()[1]) {
      table.emplace_back(row, row + tensor.shape()[1]);
    }
    members.push_back(fmt::format("\"{}\": {}", name, table));
  }
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

BatchReport ToyModel::check(const std::vector<NamedTensor>& tensors, const std::string& flagWords,
                            Device& device) const {
  const std::string task = flagWords.find("--task") == std::string::npos ? "--task causal" : "";
  return reportOn(dumpOf(tensors), fmt::format("--tokenizer {} {} {}", folder(), task, flagWords),
                  device);
}

chat::Summary chatsOf(const BatchReport& report) {
  std::optional<chat::Summary> chats = packingOf(report).chats;
  if (!chats) {
    throw std::logic_error("no chats were found");
  }
  return std::move(*chats);
}

QString causesOf(const BatchReport& report) {
  QStringList parts;
  for (const Finding& finding : report.findings) {
    parts << QString::fromStdString(
        fmt::format("{} {}{}{}{}", "IWE"[static_cast<int>(finding.severity)],
                    shortIdOf(*finding.rule), finding.cause.empty() ? "" : ":", finding.cause,
                    finding.count == 1 ? "" : fmt::format(" x{}", finding.count)));
  }
  return parts.join("; ");
}

}  // namespace batchscope::test
