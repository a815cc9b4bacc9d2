#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/formats/input.h"
#include "engine/formats/tree.h"

namespace batchscope::formats {

/// The state of reading one input, which all readers share.
struct Reading {
  Progress& progress;
  std::shared_ptr<ByteBudget> budget;
  int64_t maxNames = 0;
  Tree tree;
  std::vector<std::string> notes;
};

/// What a reader returns.
struct Parsed {
  std::string format;
  Value root;
};

}  // namespace batchscope::formats
