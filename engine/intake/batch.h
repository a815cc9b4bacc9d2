#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/chat/lexicon.h"
#include "engine/core/dump.h"
#include "engine/core/origin.h"
#include "engine/core/settings.h"
#include "engine/intake/task.h"
#include "engine/intake/trainer.h"

namespace batchscope::intake {

/// What a tensor is for, and the names under which trainers store it.
struct Role {
  std::string_view label;
  std::span<const std::string_view> names;  ///< The first of these that the batch has is taken.
  std::string_view mapsAs;  ///< It is empty if --map calls the role by its first name.

  /// Returns what --map calls the role.
  std::string_view name() const { return mapsAs.empty() ? names.front() : mapsAs; }

  /// Returns whether a dotted name ends in one of the role's names.
  bool goesBy(std::string_view dottedName) const;
};

/// How the ids and labels of an (x, y) pair were stored.
enum class Pairing : uint8_t {
  None,
  /// They are a plain pair, as in nanoGPT. A transformers (input_ids, labels) tuple looks the same.
  Bare,
  Keyed,  ///< The ids are in a dict and the labels beside it, as in torchtitan.
  /// They are among the tensors of a longer tuple, whose values must tell which is which.
  Unnamed,
};

/// A tensor of the dump that is not among a batch's fields.
struct LeftOut {
  std::string origin;
  std::string mappedAs;  ///< It is the role that --map gave it, if any.
};

/// An entry of a dump as a batch sees it.
struct Field : Entry {
  std::string origin;  ///< This is its full name in the dump, which messages use.
  /// It is set if --map named the field, which is then preferred to the other names of its role.
  bool isMapped = false;
  bool isInEncoding = false;  ///< It is set for an entry of a BatchEncoding or a BatchFeature.
  Pairing pairing = Pairing::None;

  /// Returns its last name that is no list index, which says what role it has.
  std::string_view roleName() const;

  /// Returns it as a tensor that is left out, by the name of its list if it is in one.
  LeftOut asLeftOut() const;

  /// Returns a field with another name and tensor, but the same origin.
  Field replacedBy(std::string newName, Tensor tensor) const;
};

/// A stored mask with an entry for each pair of slots.
struct SquareMask {
  std::string origin;
  int64_t side = 0;
  HostArray<uint8_t> sees;    ///< It holds a square for each row, or one for all rows.
  bool isFloatFlags = false;  ///< It was stored with rank 4, as floats that are never negative.
  bool isInverted = false;    ///< It was stored as flags that are true where a slot does not see.
};

/// Something with a known role that cannot be used as it is. No check may pass over it in silence.
struct Defect {
  std::string origin;
  std::string problem;         ///< It is a whole clause, such as "labels[2] is null".
  std::optional<int64_t> row;  ///< It is set if the defect is that of one sample.
  bool isCertain = true;       ///< If it is not, the trainer may be right, and we cannot tell.

  /// Returns the problem, behind the place of its sample if it has one.
  std::string text() const { return row ? origin + ": " + problem : problem; }
};

/// The trainer that a dump is read as, and the words that complete "since ...".
struct Recognition {
  const Trainer* trainer = nullptr;  ///< It is null if the dump shows the signs of none.
  std::string because;
};

struct Chunk;
struct Whole;

using RaggedRows = std::vector<const Field*>;

/// Ids with their labels, masks and settings. Every area starts from one of these.
struct Batch {
  std::string name;  ///< It is empty if the dump is one batch.
  std::vector<Field> fields;
  Settings settings;               ///< These are the user's settings, completed from the dump.
  std::vector<std::string> notes;  ///< They tell the user what intake did.
  std::vector<Defect> defects;
  std::vector<LeftOut> leftOut;
  /// It names labels that are no numbers, such as the names of classes, or it is empty.
  std::string foreignLabels;
  const Trainer* trainer = nullptr;  ///< It is null if no trainer is known.
  std::string trainerBecause;
  /// It is set if the batch came as prompts and answers, which intake has joined into rows.
  std::optional<FoundTask> taskOfParts;
  std::optional<int64_t> answerColumn;  ///< The answers of joined parts begin here.
  bool wasRagged = false;
  /// It is set if intake made the attention mask, so that the model is never given it.
  bool maskWasMade = false;
  std::optional<SquareMask> squareMask;
  Origin origin;
  chat::SharedLexicon lexicon;  ///< It is null without a tokenizer.
  bool isCompared = false;      ///< An audit will hold it against others, and so needs its Traits.

  /// If it is set, an area may leave out rules that read much, and mark its result as partial.
  bool isWantedQuickly = false;
  std::shared_ptr<const Chunk> chunk;  ///< It is null unless the batch is a part of a dataset.

  /// Returns what a chunk is told of its dataset, or null if the batch stands for itself.
  const Whole* whole() const;

  /// Returns how the batch was cut, or null unless it was joined from shards.
  const CpSplit* joinedSplit() const;

  /// Returns the tensor of that name, or else the one with the fewest parts whose name ends in it.
  /// Returns null if there is none, and throws Error for a tie.
  const Field* find(std::string_view wanted) const;
  const Field* find(const Role& role) const;

  /// Finds a tensor as `find` does, or else an integer attribute, which it returns as a tensor of
  /// rank 0.
  std::optional<Field> findNumbers(std::string_view wanted) const;

  /// Returns, for each name X, the tensors `X.0`, `X.1` and so on, in numeric order.
  std::map<std::string_view, std::vector<const Field*>> lists() const;

  /// Returns the list whose name matches as a tensor's does in `find`. It is empty if there is
  /// none.
  std::vector<const Field*> findList(std::string_view wanted) const;
  std::vector<const Field*> findList(const Role& role) const;

  /// Returns what findList does if all its tensors have rank 1, and else nothing.
  RaggedRows findRagged(std::string_view wanted) const;

  /// Returns whether there is a tensor or a ragged field of that name.
  bool has(std::string_view wanted) const;

  /// Returns the names of the fields that go by any of these names, or are items of such a list.
  std::vector<std::string> fieldsNamed(std::span<const std::string_view> wanted) const;

  /// Returns whether it has tensors that may be images, audio or their grids.
  bool mayHoldFeatures() const;

  /// Returns a text such as "input_ids, labels", for messages.
  std::string tensorList() const;
};

/// Returns whether a tensor of that name may hold images, audio or their grids.
bool isNamedAsFeatures(std::string_view name);

/// Returns those of the names ending in `wanted` that have the fewest parts, each once and in their
/// order.
std::vector<std::string_view> bestMatches(const std::vector<std::string_view>& candidates,
                                          std::string_view wanted);

}  // namespace batchscope::intake
