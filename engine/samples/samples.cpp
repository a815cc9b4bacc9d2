#include "engine/samples/samples.h"

#include <array>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/samples/answer_samples.h"
#include "engine/samples/bev_samples.h"
#include "engine/samples/chatml_samples.h"
#include "engine/samples/collated_samples.h"
#include "engine/samples/dataset_sample.h"
#include "engine/samples/made_tensors.h"
#include "engine/samples/packing_samples.h"
#include "engine/samples/profiling_samples.h"
#include "engine/samples/run_sample.h"
#include "engine/samples/shards_sample.h"
#include "engine/samples/trtllm_samples.h"
#include "engine/samples/vision_samples.h"
#include "engine/samples/vocabulary.h"

namespace batchscope::samples {
namespace {

constexpr std::array<Sample, 26> sampleTable{{
    {"speech", "Speech batch",
     "32 utterances whose audio frames are spliced into a chat prompt, packed for 2 CP ranks.",
     speechBatch},
    {"chat", "Clean chat batch",
     "12 conversations flattened into one row. Only the answers are trained.", chatBatch},
    {"prompt-trained", "Questions are trained",
     "Only each chat's first prompt is masked, so the model learns to write the user's next turn.",
     promptTrainedBatch},
    {"pad-is-eos", "Pad id is EOS",
     "Masking the pad id masks each EOS too, so the model is never taught to stop.", padIsEosBatch},
    {"label-leak", "Labels leak",
     "The end of each conversation is trained to predict the start of the next.", labelLeakBatch},
    {"double-shift", "Labels shifted twice",
     "The collator shifts the labels, and the model will shift them again.", doubleShiftBatch},
    {"mask-leak", "Attention leaks", "A 4-D mask lets one conversation see the one before it.",
     maskLeakBatch},
    {"micro-batches", "Padding is trained",
     "Four micro-batches. One has its labels padded with the pad id.", microBatches},
    {"pair", "Preference pairs",
     "Six chosen and rejected answers, side by side from where they part.", pairBatch},
    {"rollout", "A rollout",
     "Three groups of completions with their advantages. One token was very unlikely: find it.",
     rolloutBatch},
    {"images", "Three images",
     "Text runs along the diagonal, and each image is a plane of its own.", imagesBatch},
    {"video", "A video", "Six steps, two seconds apart. Hold one variant against another.",
     videoBatch},
    {"packed-vision", "Packed, with vision",
     "Three conversations with images and a video, in one row.", packedVisionBatch},
    {"video-collapsed", "A video loses its time",
     "Since 4.52, transformers gives all frames one t when they are sampled fast.",
     collapsedVideoBatch},
    {"swapped-grid", "Height and width swapped",
     "The ids of the second image were made from its transposed grid.", swappedGridBatch},
    {"street", "Six cameras on a street",
     "Features pooled into a bird's-eye view. Click a cell to see what fed it.", streetRig, false},
    {"street-faulty", "x and y are swapped",
     "One pose is wrong, and the kernel's output has x and y swapped.", faultyStreetRig, false},
    {"profiling", "Kernel timings (synthetic)",
     "A profiling database made from a formula. Ask it for a latency, and see how far to trust it.",
     nullptr, false, syntheticDatabase},
    {"gemm", "Matrix products (synthetic)",
     "A table over m, n and k, made from a formula. Estimate any shape, with its range.", nullptr,
     false, syntheticGemmTable},
    {"trtllm", "TensorRT-LLM test resources",
     "Engines against their golden results, and each prompt with its beams. Some files are stale.",
     nullptr, true, resourceTree},
    {"run", "A training run",
     "The loss spiked somewhere near step 4,000. There is a dump for each step and rank.", nullptr,
     true, trainingRun, true},
    {"shards", "A run in shards",
     "Each rank holds half of a batch. Joined, they show a wrong label, and data that comes again.",
     nullptr, true, shardedRun, true},
    {"dataset", "A whole dataset",
     "Five thousand chats, before any training. One row among them trains its questions.", nullptr,
     true, chatDataset, true},
    {"long-context", "16 million tokens",
     "Long documents, end to end. Exactly one label is wrong: see if you can spot it.",
     longContextBatch},
    {"lengths", "What packing would save",
     "The lengths of 160 samples, packed into rows in four ways.", dataSetLengths, false},
    {"tiny", "Tiny example", "Two rows and three placeholders: small enough to check by eye.",
     tinyBatch, false},
}};

}  // namespace

Dump Sample::makeDump() const {
  Dump dump = dumpHolding(makeTensors());
  dump.source = name;
  dump.format = "sample";
  return dump;
}

tokenizer::SharedTokenizer builtInTokenizer() {
  static const tokenizer::SharedTokenizer made = [] {
    Progress unwatched;
    return tokenizer::tokenizerFromText("built in", tokenizerJson(), unwatched);
  }();
  return made;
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
  fail("There is no sample named {}. The samples are: {}.", name, listed(names, names.size()));
}

}  // namespace batchscope::samples
