#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/chat/summary.h"
#include "engine/core/json_writer.h"
#include "engine/intake/answer_sets.h"
#include "engine/intake/labels.h"
#include "engine/intake/shard.h"
#include "engine/packing/stage.h"
#include "engine/report/coverage.h"

namespace batchscope::packing {

using intake::AnswerSet;

/// What the check of one collated batch assumed and counted.
struct CheckSummary {
  const intake::Dialect* dialect = &intake::paddedDialect();
  const intake::Dialect* detected = &intake::paddedDialect();
  std::vector<const intake::Dialect*> possibleDialects;
  const intake::Trainer* trainer = nullptr;  ///< It is null if no trainer is known.
  std::string trainerBecause;
  intake::Task task = intake::Task::Unknown;
  std::string taskBecause;
  std::vector<AnswerSet> answerSets;
  intake::LabelReading labels;
  intake::Shard shard;
  bool isJoined = false;  ///< It is set if the batch was joined from shards.
  Stage lastStage = Stage::Shapes;
  std::optional<chat::Summary> chats;
  bool lacksTokenizer = false;  ///< It looks like a chat, whose turns a tokenizer would show.
  bool missesChats = false;     ///< The settings say that it holds chats, and none were judged.

  int64_t rows = 0;
  int64_t width = 0;
  int64_t sequences = 0;
  int64_t tokens = 0;
  int64_t longest = 0;
  std::optional<int64_t> supervised;
  int64_t supervisedPadding = 0;  ///< So many of the trained slots are padding.
  bool judgesChunks = false;  ///< It is set for a shard whose labels were judged within its chunks.
  bool knowsPadding = true;   ///< It is set if anything says which slots are padding.

  bool hasPositions = false;       ///< It is set if there is one position id for each slot.
  std::vector<std::string> notes;  ///< They say what intake did.

  int64_t slotCount() const { return rows * width; }

  /// Returns whether the boundaries were sound enough for the figures to mean something.
  bool hasFigures() const { return lastStage >= Stage::Slots; }

  /// Returns a text such as "3 sequences · 27 tokens · 18 trained · 10.0% padding".
  std::string headline() const;

  /// Returns a text such as "unshifted, as expected".
  std::string labelsText() const;

  Coverage coverage() const;

  /// Writes its keys into the object that is open.
  void writeJson(JsonWriter& json) const;
};

}  // namespace batchscope::packing
