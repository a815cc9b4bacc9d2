#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/core/context.h"
#include "engine/core/error.h"
#include "engine/core/settings.h"

// What the fuzz targets share.

namespace batchscope::fuzz {

using Files = std::map<std::string, std::string>;

/// On the CPU.
Context context();

/// Limits that keep one input within a second and a few megabytes.
Settings smallLimits();

/// One input stands for several files, each of which opens with a line `=== NAME`.
Files filesIn(const std::string& input);
std::string inputOf(const Files& files);

/// A refusal of one step must not keep the input from the next.
template <class Step>
void attempt(const Step& step) {
  try {
    step();
  } catch (const Error&) {
    return;
  }
}

// The targets that have a file of their own.

void takeDataset(const std::string& input);
void takeTables(const std::string& input);
void takeTensors(const std::string& input);
void takeTurns(const std::string& input);

}  // namespace batchscope::fuzz
