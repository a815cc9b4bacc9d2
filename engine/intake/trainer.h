#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "engine/core/cp_split.h"
#include "engine/core/option.h"

namespace batchscope::intake {

/// Names that stand for roles, in the batches that show one of the signs.
struct Naming {
  /// A batch shows a sign if it has a tensor of each name, and none of a name that starts with "!".
  std::vector<std::vector<std::string>> signs;
  std::map<std::string, std::string, std::less<>> usualNames;
};

/// Whether a trainer's labels name the next token.
enum class Convention : uint8_t {
  Unspecified,  ///< It stores no labels, or they say so by their name.
  Shifted,
  Unshifted,
  Either,
};

/// One entry of resources/trainers.yaml, which explains these traits. Code asks for a trait, and
/// never which trainer it has.
struct Trainer {
  std::string name;
  std::string title;
  Naming naming;
  std::vector<std::string> tuple;
  Convention labels = Convention::Unspecified;
  bool shiftsLossMask = false;
  Cut cut = Cut::Sequences;
  std::string acrossDocuments;
  Cut acrossDocumentsCut = Cut::Sequences;
  bool addsSquareMask = false;
  bool storesRowsFirst = false;
  bool readsPlainMaxSeqlen = false;

  bool mayCutWholeRow() const { return cut == Cut::Row || acrossDocumentsCut == Cut::Row; }
};

struct TrainerTable {
  std::vector<Trainer> trainers;
  std::vector<Naming> otherNames;
};

const TrainerTable& trainerTable();

std::span<const std::string_view> trainerNames();

inline constexpr Option trainerOption{
    .name = "trainer",
    .type = OptionType::Choice,
    .label = "Trainer",
    .help = "The trainer whose names and conventions the batch has",
    .valueName = "NAME",
    .unsetLabel = "detect",
    .listChoices = trainerNames,
};

}  // namespace batchscope::intake
