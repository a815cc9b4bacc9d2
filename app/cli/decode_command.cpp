#include "app/cli/commands.h"
#include "engine/core/error.h"
#include "engine/core/json_writer.h"
#include "engine/core/text.h"
#include "engine/tokenizer/load.h"

namespace batchscope::cli {
namespace {

constexpr Option idsOption{
    .name = "ids",
    .help = "The token ids, parted by commas or spaces",
    .valueName = "LIST",
};

constexpr Option skipSpecialOption{
    .name = "skip-special",
    .type = OptionType::Switch,
    .help = "Leave special tokens out of the text",
};

std::vector<int64_t> idsGiven(const Settings& settings) {
  if (!settings.has(idsOption)) {
    fail("Say which ids to decode, as in --ids 1,2,3.");
  }
  const std::string list = settings.text(idsOption);
  std::vector<int64_t> ids;
  for (const std::string_view word : splitAtAny(list, ", []\r\n\t")) {
    const std::optional<int64_t> id = parseInteger(word);
    if (!id) {
      fail("--ids takes whole numbers, not \"{}\".", word);
    }
    ids.push_back(*id);
  }
  return ids;
}

std::string decodedJson(const tokenizer::Tokenizer& tokenizer, const std::vector<int64_t>& ids,
                        const std::string& text) {
  JsonWriter json = JsonWriter::report();
  json.key("text").text(text);
  json.key("tokens").beginArray();
  for (const int64_t id : ids) {
    const std::optional<tokenizer::PieceView> piece = tokenizer.pieceOf(id);
    json.beginObject();
    json.key("id").integer(id);
    if (piece.has_value()) {
      json.key("piece").text(piece->text);
    } else {
      json.key("piece").null();
    }
    json.key("special").boolean(piece.has_value() && piece->isSpecial);
    json.key("display").text(tokenizer.display(id));
    json.endObject();
  }
  json.endArray();
  return json.finish() + "\n";
}

std::string decodedText(const tokenizer::Tokenizer& tokenizer, const std::vector<int64_t>& ids,
                        const std::string& text, const Styles& styles) {
  TextTable table("rll");
  for (const int64_t id : ids) {
    const std::optional<tokenizer::PieceView> piece = tokenizer.pieceOf(id);
    std::string remark = !piece ? styles.dim("not in the vocabulary") : "";
    remark += piece.has_value() && piece->isSpecial ? styles.dim("special") : "";
    table.add(
        {std::to_string(id), fmt::format("\"{}\"", printable(tokenizer.display(id))), remark});
  }
  return fmt::format("{}\n\n{}", printable(text), table.text());
}

int runDecode(Console& console) {
  const std::vector<int64_t> ids = idsGiven(console.settings());
  const tokenizer::SharedTokenizer loaded =
      tokenizer::loadTokenizer(console.operand(0), console.progress());
  const std::string text =
      loaded->tokenizer.decode(ids, console.settings().isOn(skipSpecialOption));
  console.print(console.wantsJson() ? decodedJson(loaded->tokenizer, ids, text)
                                    : decodedText(loaded->tokenizer, ids, text, console.styles()));
  return exitFine;
}

}  // namespace

Command decodeCommand() {
  return {
      {.name = "decode",
       .summary = "Turn token ids into text",
       .example = "batchscope-cli decode tokenizer.json --ids 15496,995",
       .operands = {{"TOKENIZER", "A tokenizer.json, a model folder, or a cached model's name"}},
       .groups = {{"Decoding", {&idsOption, &skipSpecialOption}}, generalOptions()}},
      runDecode};
}

}  // namespace batchscope::cli
