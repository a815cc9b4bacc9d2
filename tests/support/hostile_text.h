#pragma once

#include <string>

#include "tests/support/builders.h"

// Inputs whose every name and token would act, if it were taken for more than text.

namespace batchscope::test {

/// A formula, markup, a terminal escape and a command of the shell. `evil` tells it in any output.
inline constexpr std::string_view hostileText = "=1+<b>evil</b>\x1b[2J'$(touch owned)";

/// Writes batch.json, whose labels leak and which has one such name, tokenizer.json and gemm.csv.
inline void writeHostileInputs(const Scratch& scratch) {
  std::string text(hostileText);
  scratch.write("gemm.csv", "op_name,m,latency\n" + text + ",1,1\n" + text + ",2,9\n" + text +
                                ",4,3\n" + text + "," + text + ",3\n");
  text = '"' + text.replace(text.find('\x1b'), 1, "\\u001b") + '"';
  scratch.write("batch.json", "{" + text + R"(: [[-100, -100, 1, 2, -100, 1]],
      "input_ids": [[2, 3, 1, 2, 3, 1]],
      "position_ids": [[0, 1, 2, 0, 1, 2]], "note": )" +
                                  text + "}");
  scratch.write("tokenizer.json", R"({"model": {"vocab": {)" + text + ": 1}}}");
}

}  // namespace batchscope::test
