#pragma once

// Random collated batches of every dialect.

#include <map>
#include <string>

#include "tests/support/builders.h"

namespace batchscope::test {

/// Call what draws one inside a RapidCheck property.
struct CheckCase {
  static constexpr int64_t ignored = -100;
  static constexpr int64_t pad = 0;
  static constexpr int64_t bos = 1;
  static constexpr int64_t eos = 2;
  static constexpr int64_t placeholder = 5;
  static constexpr int64_t vocabSize = 100;

  struct Text {
    int64_t row = 0;
    int64_t first = 0;  ///< a column
    int64_t length = 0;
  };

  int64_t rows = 0;
  int64_t width = 0;
  std::map<std::string, Ints> perSlot;
  std::map<std::string, std::vector<Ints>> offsets;  ///< a list for each row, or one for all
  Ints seqLens;
  Ints sees;  ///< a square mask for each row, or empty
  std::map<std::string, int64_t> numberFlags;
  std::string statedLabels;
  std::string task;  ///< A noisy batch states it, since its labels could be those of any task.

  // How it was made. The reference does not look at these.
  std::vector<Text> texts;
  int64_t shift = 0;

  static std::vector<std::string> allDialects();

  /// It has no finding, and two or more slots of padding close each row. Each text has 6 tokens or
  /// more, from BOS to EOS, of which all but the first two are trained.
  static CheckCase clean(const std::string& dialect);

  /// Its shapes and offsets are sound. Anything else may be wrong or missing.
  static CheckCase noisy(const std::string& dialect);

  int64_t slotOf(const Text& text, int64_t place) const {
    return text.row * width + text.first + place;
  }

  /// Each token sees its own text up to itself, and padding only itself.
  void addSquareMask();

  std::vector<NamedTensor> tensors() const;
  std::string flagWords() const;
  std::string describe() const;
};

}  // namespace batchscope::test
