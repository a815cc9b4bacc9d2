#include "tests/fuzz/targets.h"

#include <array>
#include <filesystem>
#include <numeric>

#include "engine/core/text.h"
#include "engine/formats/numpy/npy_header.h"
#include "engine/formats/read_dump.h"
#include "engine/samples/samples.h"
#include "engine/tensors/listing.h"
#include "engine/tensors/statistics.h"
#include "engine/tokenizer/load.h"
#include "engine/trtllm/names.h"
#include "engine/trtllm/pairing.h"
#include "engine/trtllm/resolve.h"
#include "tests/fuzz/harness.h"

namespace batchscope::fuzz {
namespace {

using Inputs = std::vector<std::string>;

std::string testFile(const std::filesystem::path& path) {
  formats::ByteBudget budget(INT32_MAX);
  return formats::readWholeFile(BATCHSCOPE_SOURCE_DIR "/tests" / path, budget);
}

Inputs filesOfFolder(const std::filesystem::path& folder) {
  Inputs inputs;
  std::error_code absent;
  for (const auto& entry :
       std::filesystem::directory_iterator(BATCHSCOPE_SOURCE_DIR "/tests" / folder, absent)) {
    inputs.push_back(testFile(entry.path()));
  }
  std::ranges::sort(inputs);
  return inputs;
}

void takeDump(const std::string& input) {
  const Dump dump = formats::readDumpFromText("input", input, smallLimits(), context().progress);
  tensors::listingJson(dump);
  for (const NamedTensor& named : dump.tensors()) {
    attempt([&] { tensors::statisticsOf(context(), named.tensor); });
  }
}

/// Formats are told by their start, which keeps each fuzzer to its own.
void takeDumpThatStarts(std::string_view start, const std::string& input) {
  takeDump(std::string(input).replace(0, start.size(), start));
}

void takeSafetensors(const std::string& input) {
  std::string file = input;
  file.resize(std::max<size_t>(file.size(), 9));
  takeDump(file.replace(4, 5, std::string_view("\0\0\0\0{", 5)));
}

void takeTokenizer(const std::string& input) {
  const auto loaded = tokenizer::tokenizerFromText("input", input, context().progress);
  std::vector<int64_t> ids(40);
  std::iota(ids.begin(), ids.end(), -2);
  for (const int64_t id : ids) {
    printable(loaded->tokenizer.display(id));
    loaded->tokenizer.runningTextOf(id);
  }
  loaded->tokenizer.decode(ids, true);
  loaded->tokenizer.decode(ids, false);
}

/// A name that decodes must be the name of what it decodes to, or an older spelling of that.
void takeTrtllmNames(const std::string& input) {
  using namespace trtllm;
  for (const std::string_view path : splitAtAny(input, "\n")) {
    beamOfFolder(fileNameOf(folderOf(path)));
    const auto engine = decodeEngineName(fileNameOf(folderOf(path)), fileNameOf(path));
    const auto results = decodeResultsName(fileNameOf(path));
    const auto resultsAgain = results ? decodeResultsName(resultsFileOf(results->spec)) : results;
    if ((engine && decodeEngineName(modelPathOf(*engine), parallelDirOf(*engine)) != engine) ||
        (results && (!resultsAgain || resultsAgain->spec != results->spec))) {
      throw std::logic_error("a name does not survive being made again");
    }
  }
}

void takeTrtllmTree(const std::string& input) {
  const trtllm::SharedTree tree = trtllm::treeInMemory("tree", filesIn(input));
  const trtllm::Scan scan = scanTree(context(), *tree, smallLimits());
  scan.toJson();
  resolveSpec(context(), *tree, pairUp(scan).firstSight().spec, smallLimits());
}

Inputs npySeeds() {
  const std::string ids = formats::npyHeaderOf(DType::Int16, {2, 3}) + std::string(12, '\1');
  const auto with = [&ids](std::string_view part, std::string_view other) {
    return std::string(ids).replace(ids.find(part), part.size(), other) + std::string(12, 'a');
  };
  return {ids, with("<i2", ">f4"), with("<i2", "<U1"), with("False", "True "),
          formats::npyHeaderOf(DType::Int8, {1}).replace(ids.find("<i2"), 3, "|O8") +
              testFile("data/batch.pkl")};
}

Inputs zipSeeds() {
  return {testFile("data/batch.npz"), testFile("data/batch.pt"), testFile("data/kinds.pt"),
          testFile("data/newer.pt")};
}

Inputs pickleSeeds() {
  return {testFile("data/batch.pkl"), testFile("data/kinds.pkl"), testFile("data/batch_legacy.pt"),
          testFile("data/kinds_legacy.pt")};
}

/// Two flat tables, and the sample's mapping with one table at a time, cut to a few rows.
Inputs tableSeeds() {
  const Files files = samples::named("profiling").makeFiles();
  Inputs inputs{testFile("data/tables/gemm.parquet"), testFile("data/tables/gemm.csv")};
  for (const auto& [name, content] : files) {
    if (name.ends_with(".csv")) {
      inputs.push_back(inputOf({{"op_mapping.yaml", files.at("op_mapping.yaml")},
                                {name, content.substr(0, content.rfind('\n', 1500))}}));
    }
  }
  return inputs;
}

Inputs treeSeeds() {
  Files files = samples::named("trtllm").makeFiles();
  std::erase_if(files, [](const auto& file) { return file.second.size() > 4000; });
  return {inputOf(files)};
}

Inputs nameSeeds() {
  Inputs paths;
  for (const auto& [path, content] : samples::named("trtllm").makeFiles()) {
    paths.push_back(path + "\n" + std::string(trtllm::folderOf(path)));
  }
  return paths;
}

Inputs datasetSeeds() {
  const auto saved = [](const char* name, const std::string& source) {
    return inputOf({{name, testFile("data/datasets/" + source)}});
  };
  return {saved("a.jsonl.gz", "rows.jsonl.gz"), saved("a.jsonl.zst", "rows.jsonl.zst"),
          saved("a.npy", "packs.npy"), saved("a.arrow", "rows.feather"),
          saved("a.arrow", "saved/train/data-00000-of-00002.arrow")};
}

/// The bytes from 0x80 on are the added tokens of that target.
Inputs chatSeeds() {
  const std::string chatMl =
      "\202user\nHi\203\n\202assistant\n~\204So\205Yes\203~\n`\202user\nGo\203\n";
  const std::string harmony =
      "<|start|>user<|message|>Hi<|end|><|start|>assistant~<|channel|>final<|message|>Yes<|return|"
      ">";
  const std::string llama =
      "\200<|start_header_id|>user<|end_header_id|>\n\nHi\207"
      "<|start_header_id|>assistant<|end_header_id|>\n\n~Yes\207";
  return {chatMl, harmony, llama,
          "\200\206 Hi [/INST]~ Yes\201~\206 And? [/INST]~ No\201~^\201\201",
          "USER: Hi ASSISTANT:~ Yes\201~`### Instruction:\nHi\n\n### Response:\n~Yes\201"};
}

constexpr std::array<Target, 12> targets{{
    {"npy", [](const std::string& input) { takeDumpThatStarts(formats::npyMagic, input); },
     npySeeds},
    {"zip", [](const std::string& input) { takeDumpThatStarts("PK\3\4", input); }, zipSeeds},
    {"pickle", [](const std::string& input) { takeDumpThatStarts("\x80\x02", input); },
     pickleSeeds},
    {"safetensors", takeSafetensors, [] { return Inputs{testFile("data/batch.safetensors")}; }},
    {"text", takeDump},
    {"tables", takeTables, tableSeeds},
    {"tokenizer", takeTokenizer},
    {"trtllm-names", takeTrtllmNames, nameSeeds},
    {"trtllm-tree", takeTrtllmTree, treeSeeds},
    {"check", takeTensors},
    {"turns", takeTurns, chatSeeds},
    {"dataset", takeDataset, datasetSeeds},
}};

}  // namespace

bool Target::run(const std::string& input) const {
  try {
    take(input);
    return true;
  } catch (const Error&) {
    return false;
  }
}

std::vector<std::string> Target::seeds() const {
  Inputs inputs = filesOfFolder(std::filesystem::path("fuzz/seeds") / name);
  if (makeSeeds != nullptr) {
    std::ranges::copy(makeSeeds(), std::back_inserter(inputs));
  }
  return inputs;
}

std::vector<std::string> Target::pastFaults() const {
  return filesOfFolder(std::filesystem::path("fuzz/faults") / name);
}

std::span<const Target> allTargets() {
  return targets;
}

}  // namespace batchscope::fuzz
