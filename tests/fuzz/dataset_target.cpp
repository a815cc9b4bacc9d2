// The readers of datasets, and a scan of what they read.

#include "engine/dataset/dataset.h"
#include "engine/samples/files.h"
#include "engine/scan/row_queries.h"
#include "engine/scan/scan.h"
#include "tests/fuzz/harness.h"

namespace batchscope::fuzz {

void takeDataset(const std::string& input) {
  // The input must not name a file of the machine.
  Files given = filesIn(input);
  Files files;
  for (const char* name : {"a.jsonl", "b.jsonl", "a.jsonl.gz", "a.jsonl.zst", "a.idx", "a.bin",
                           "a.npy", "a.arrow", "state.json", "dataset_info.json"}) {
    files.insert(given.extract(name));
  }
  const samples::TemporaryFolder folder(files);

  Progress& progress = context().progress;
  const Settings settings = smallLimits().set(options::eosId, 1).set(options::maxLength, 9);
  const scan::Dataset opened = scan::openDataset(folder.path(), settings, nullptr, progress);
  const scan::DatasetScan scanned =
      scanDataset(opened, {.pace = {.threads = 1, .tokensPerChunk = 256}}, progress);
  scanned.report().toJson();
  const scan::SplitScan& first = scanned.splits.front();
  attempt([&] { dumpOfRow(*first.split, 1, first.settled); });
  attempt([&] { lengthsOfSamples(*first.split, dataset::allRows, progress); });
}

}  // namespace batchscope::fuzz
