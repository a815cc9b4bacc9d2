#pragma once

// The decoded text of a batch's sequences, cut where anything about it changes.

#include <string>
#include <vector>

#include "engine/packing/batch_view.h"
#include "engine/tokenizer/tokenizer.h"

namespace batchscope::packing {

inline constexpr Option rowOption{
    .name = "row",
    .type = OptionType::Integer,
    .help = "Show only this row",
    .least = 0,
};

inline constexpr Option sequenceOption{
    .name = "sequence",
    .type = OptionType::Integer,
    .help = "Show only this sequence, counted through the batch, or within --row if that is given",
    .least = 0,
};

/// Neighbouring tokens that are alike in all that a transcript tells.
struct TextRun {
  IndexRange slots;
  std::string text;  ///< It is UTF-8, in which a byte that is no character stands as an escape.
  chat::Part part = chat::Part::Body;
  bool isTrained = false;
  bool isFolded = false;  ///< It stands for a run of placeholders, or of padding within the text.
  const Finding* finding = nullptr;  ///< It is the worst that these tokens offend.
};

struct TranscribedTurn {
  chat::Role role = chat::Role::None;
  std::vector<TextRun> runs;
};

/// One sequence. It points into its view.
struct Transcript {
  int64_t sequence = 0;
  int64_t row = 0;
  int64_t rowStart = 0;  ///< This is the first slot of its row.
  int64_t tokens = 0;
  int64_t trained = 0;
  std::vector<TranscribedTurn> turns;
};

/// Returns the sequences that --row and --sequence choose. Throws Error if there is no such one.
std::vector<int64_t> chosenSequences(const BatchView& view, const Settings& settings);

bool hasOffenders(const BatchView& view, int64_t sequence);

inline constexpr IndexRange allSlots{0, INT64_MAX};

/// The view must be as dumped. Without a tokenizer, the text is the ids. Slots that are not
/// `within` are left out.
Transcript transcribe(const BatchView& view, const tokenizer::Tokenizer* tokenizer,
                      int64_t sequence, IndexRange within = allSlots);

/// Writes a transcript as one object.
void writeJson(JsonWriter& json, const Transcript& transcript);

}  // namespace batchscope::packing
