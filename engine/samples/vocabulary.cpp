#include "engine/samples/vocabulary.h"

#include <algorithm>
#include <map>

#include "engine/core/json_writer.h"
#include "engine/core/text.h"

namespace batchscope::samples {
namespace {

// Each line is one text. A bar cuts a word into pieces, as a real tokenizer would.

constexpr std::string_view requestLines = R"(Trans|cribe this record|ing|:
Write down what is said|:
What does the speak|er say|?
Please trans|cribe the clip|:)";

constexpr std::string_view questionLines = R"(What happen|ed in the town this morn|ing|?
Tell me a short story about the harb|our|.
How was the trip|, and what did you see on the way|?
Write a few lines about the weather|, as for a diary|.)";

constexpr std::string_view sentenceLines = R"(The ferry left an hour late because of the fog|.
She kept the old map fold|ed inside a cook|book|.
We walk|ed along the river until the path ran out|.
Nobody had wound the station clock since spring|.
He bought six apples and forgot the bread|.
Rain is expect|ed in the north by even|ing|.
The library stays open late on Thursday|s|.
A fox cross|ed the yard|, stop|ped|, and look|ed back|.
Turn left at the mill and follow the wall|.
The soup needs more salt|, I think|.
They paint|ed the boat green and never sail|ed it|.
Our train waits here for the express to pass|.
The baker starts work at four in the morn|ing|.
Can you hear the bells from your window|?
Snow cover|ed the road to the light|house|.
I left the key under the blue flower|pot|.
The child|ren built a dam of stones and mud|.
It was too dark to read the sign|.
Her letter arriv|ed a week after she did|.
The market smell|ed of fish and orange|s|.
Please close the gate behind you|.
By noon the wind had drop|ped|.
That bridge is old|er than the town|.
We should have brought a second lamp|.)";

constexpr std::string_view pictureLines = R"(What is go|ing on|?
Describe this|.)";

class Vocabulary {
 public:
  static const Vocabulary& instance() {
    static const Vocabulary vocabulary;
    return vocabulary;
  }

  std::vector<std::string> pieces{"<pad>", "<turn>", "<eos>", "<audio>", "▁user:", "▁assistant:"};
  std::vector<Ids> requests = encodeLines(requestLines);
  std::vector<Ids> questions = encodeLines(questionLines);
  std::vector<Ids> sentences = encodeLines(sentenceLines);
  std::vector<Ids> pictureQuestions = encodeLines(pictureLines);
  Ids systemPrompt = encodeLines("Answer in a few plain words|.").front();

 private:
  Vocabulary() { pieces.insert(pieces.end(), {"system", "user", "assistant", "\n"}); }

  std::vector<Ids> encodeLines(std::string_view lines) {
    std::vector<Ids> texts;
    for (const std::string_view line : splitAtAny(lines, "\n")) {
      Ids& ids = texts.emplace_back();
      for (const std::string_view word : splitAtAny(line, " ")) {
        const std::string spaced = "▁" + std::string(word);
        for (const std::string_view piece : splitAtAny(spaced, "|")) {
          ids.push_back(std::ranges::find(pieces, piece) - pieces.begin());
          if (ids.back() == std::ssize(pieces)) {
            pieces.emplace_back(piece);
          }
        }
      }
    }
    return texts;
  }
};

const Ids& anyOf(Dice& dice, const std::vector<Ids>& texts) {
  return texts[dice.between(0, std::ssize(texts) - 1)];
}

}  // namespace

Ids anySentences(Dice& dice, int64_t count) {
  Ids ids;
  while (std::ssize(ids) < count) {
    const Ids& sentence = anyOf(dice, Vocabulary::instance().sentences);
    ids.insert(ids.end(), sentence.begin(), sentence.end());
  }
  return ids;
}

Ids anyTranscriptionRequest(Dice& dice) {
  return anyOf(dice, Vocabulary::instance().requests);
}

Ids anyQuestion(Dice& dice) {
  return anyOf(dice, Vocabulary::instance().questions);
}

Ids anyPictureQuestion(Dice& dice) {
  return anyOf(dice, Vocabulary::instance().pictureQuestions);
}

Ids systemPrompt() {
  return Vocabulary::instance().systemPrompt;
}

int64_t chatMlToken(std::string_view text) {
  const std::vector<std::string>& pieces = Vocabulary::instance().pieces;
  return std::ranges::find(pieces, text) - pieces.begin();
}

std::string tokenizerJson() {
  const std::vector<std::string>& pieces = Vocabulary::instance().pieces;
  std::map<int64_t, std::string> special{
      {endOfText, "<|endoftext|>"}, {chatMlStart, "<|im_start|>"}, {chatMlEnd, "<|im_end|>"},
      {visionStart, "<vision>"},    {visionEnd, "</vision>"},      {imageToken, "<image>"},
      {videoToken, "<video>"}};
  for (int64_t id = padToken; id <= audioToken; ++id) {
    special.emplace(id, pieces[id]);
  }

  JsonWriter json;
  json.key("version").text("1.0");
  json.key("added_tokens").beginArray();
  for (const auto& [id, piece] : special) {
    json.beginObject();
    json.key("id").integer(id);
    json.key("content").text(piece);
    for (const char* key : {"single_word", "lstrip", "rstrip", "normalized"}) {
      json.key(key).boolean(false);
    }
    json.key("special").boolean(true);
    json.endObject();
  }
  json.endArray();

  json.key("decoder").beginObject();
  json.key("type").text("Metaspace");
  json.key("replacement").text("▁");
  json.key("prepend_scheme").text("always");
  json.endObject();

  json.key("model").beginObject();
  json.key("type").text("WordLevel");
  json.key("unk_token").text(pieces[padToken]);
  json.key("vocab").beginObject();
  for (int64_t id = 0; id < std::ssize(pieces); ++id) {
    json.key(pieces[id]).integer(id);
  }
  json.endObject();
  json.endObject();
  return json.finish();
}

}  // namespace batchscope::samples
