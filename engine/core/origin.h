#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/core/joining.h"

namespace batchscope {

/// Where in a training run a dump was made.
struct Place {
  std::optional<int64_t> step;
  std::optional<int64_t> rank;

  /// Returns "step 4,012, rank 2", or an empty text if neither is known.
  std::string text() const;

  auto operator<=>(const Place&) const = default;
};

/// Reads names such as step_4012/rank2.pt or rank-2/iter_0004012.pt. If no word marks the step, and
/// the file's name has just one number besides its ranks, that number is the step.
Place placeInName(std::string_view path);

/// What a name says of a rank along each axis of parallelism, as dp0_cp1 and cp_rank_1 do.
struct RankName {
  enum Axis : uint8_t { Tensor, Context, Data, Pipeline };

  /// It is set only for a rank that is not named after an axis, as in rank_3.
  std::optional<int64_t> global;
  std::array<std::optional<int64_t>, 4> along;

  bool isKnown() const { return *this != RankName(); }

  auto operator<=>(const RankName&) const = default;
};

RankName rankInName(std::string_view path);

/// Returns the path with other numbers in the place of those that name its rank. They keep their
/// leading zeros.
std::string withRank(std::string_view path, const RankName& rank);

/// Returns the folder of a path without the numbers of its epoch, step and rank, and then its name
/// up to the first number. The dumps that one line of a trainer writes have this in common.
std::string seriesInName(std::string_view path);

/// Returns whether a word of the path says that the dump is of an evaluation, and not of training.
bool isNamedAsEvaluation(std::string_view path);

std::optional<int64_t> epochInName(std::string_view path);

/// Finds the folder that some paths share. Steps and ranks are read from what follows it.
class SharedFolder {
 public:
  void add(std::string_view path);

  size_t length() const { return shared_ ? shared_->rfind('/') + 1 : 0; }

 private:
  std::optional<std::string> shared_;
};

/// Where a batch comes from.
struct Origin {
  std::string file;  ///< It is the input as the user named it, or the name of a sample.
  Place place;
  std::shared_ptr<const Joining> joining;  ///< It is null unless the batch was joined from shards.
};

}  // namespace batchscope
