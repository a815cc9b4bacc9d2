#pragma once

// The keys by which the rows of two tables pair.

#include <array>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/profiling/profile.h"

namespace batchscope::profiling {

/// What the keys of one of the two tables mean for the pairing. Each key is given by its index in
/// the table's keyNames.
struct PairingSide {
  /// Returns the values by which a curve pairs.
  std::vector<std::string> sharedValuesOf(const Curve& curve) const;

  bool takesPart(const Curve& curve) const;

  /// Returns whether two curves that pair by the same values differ in the text of a key. The
  /// kernel and the axes do not count.
  bool areRivals(const Curve& a, const Curve& b) const;

  std::string_view kernelOf(const Curve& curve) const {
    return kernel ? std::string_view(curve.key[*kernel]) : std::string_view();
  }

  const Table* table = nullptr;
  std::vector<size_t> shared;  ///< They stand in the same order on both sides.
  /// For each shared key, these are the texts that both tables have. They pair as they are spelt,
  /// since the versions 1.1 and 1.10 are the same number. Other texts pair by their plain spelling.
  std::map<size_t, std::set<std::string>> commonTexts;
  std::vector<size_t> passedOver;
  /// The other table lacks these keys. A row takes part only if it leaves them at 0 or blank.
  std::vector<size_t> mustBeUnset;
  std::optional<size_t> kernel;
};

struct PairingKeys {
  std::array<PairingSide, 2> sides;
  std::vector<std::string> differences;  ///< See TablePair.
};

PairingKeys pairingKeysOf(const Table& first, const Table& second);

}  // namespace batchscope::profiling
