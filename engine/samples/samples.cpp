#include "engine/samples/samples.h"

#include <array>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/samples/packing_samples.h"

namespace batchscope::samples {
namespace {

constexpr std::array<Sample, 4> sampleTable{{
    {"speech", "Speech batch",
     "32 utterances whose audio frames are spliced into a chat prompt, packed for 2 CP ranks.",
     speechBatch},
    {"tiny", "Tiny example", "Two rows and three placeholders: small enough to check by eye.",
     tinyBatch, false},
    {"pad-is-eos", "Pad id is EOS",
     "A right-padded chat batch with a common fault: the model is never taught to stop.",
     padIsEosBatch},
    {"long-context", "16 million tokens",
     "Long documents, end to end. Exactly one token is wrong: see if you can spot it.",
     longContextBatch},
}};

}  // namespace

Dump Sample::makeDump() const {
  Dump dump{.source = std::string(name), .format = "sample"};
  for (NamedTensor& made : makeTensors()) {
    dump.entries.push_back({std::move(made.name), std::move(made.tensor)});
  }
  return dump;
}

std::span<const Sample> all() {
  return sampleTable;
}

const Sample& named(std::string_view name) {
  std::vector<std::string> names;
  for (const Sample& sample : sampleTable) {
    if (sample.name == name) {
      return sample;
    }
    names.emplace_back(sample.name);
  }
  fail("There is no sample named {}. The samples are: {}.", name, listed(names));
}

}  // namespace batchscope::samples
