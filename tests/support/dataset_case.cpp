#include "tests/support/dataset_case.h"

#include <random>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/session/session.h"
#include "tests/support/checking.h"

namespace batchscope::test {

DatasetRow soundRow(int64_t seed, int64_t length) {
  std::mt19937_64 random(seed);
  Ints ids(length);
  std::ranges::generate(ids, [&random] { return 10 + static_cast<int64_t>(random() % 29'990); });
  Ints labels = ids;
  std::fill_n(labels.begin(), std::min<int64_t>(length, 3), -100);
  return {{"input_ids", ids}, {"labels", labels}};
}

DatasetRows soundRows(int64_t count) {
  DatasetRows rows(count);
  for (int64_t row = 0; row < count; ++row) {
    rows[row] = soundRow(row, 10 + row % 5);
  }
  return rows;
}

DatasetRow chatRow(const ToyModel& model, std::string_view text) {
  const EncodedText encoded = model.encode(text);
  Ints labels = encoded.ids;
  for (size_t slot = 0; slot < labels.size(); ++slot) {
    labels[slot] = encoded.isTrained[slot] ? labels[slot] : -100;
  }
  return {{"input_ids", encoded.ids}, {"labels", labels}};
}

std::string numberedChat(int64_t number, bool trainsWhole) {
  const std::string prompt =
      fmt::format("<|im_start|>user\nSay {}.<|im_end|>\n<|im_start|>assistant\n", number);
  const std::string answer = fmt::format("It is {}!<|im_end|>", number);
  return trainsWhole ? "⟦" + prompt + answer + "\n⟧" : prompt + "⟦" + answer + "⟧\n";
}

std::string jsonLinesOf(const DatasetRows& rows) {
  std::string text;
  for (const DatasetRow& row : rows) {
    std::vector<std::string> members;
    for (const auto& [name, values] : row) {
      members.push_back(fmt::format("\"{}\": [{}]", name, fmt::join(values, ", ")));
    }
    text += fmt::format("{{{}}}\n", fmt::join(members, ", "));
  }
  return text;
}

std::string megatronIndexOf(const std::vector<int32_t>& lengths) {
  Ints offsets;
  Ints documents{0};
  int64_t bytes = 0;
  for (const int64_t length : lengths) {
    offsets.push_back(bytes);
    bytes += 4 * length;
    documents.push_back(std::ssize(offsets));
  }
  return std::string("MMIDIDX\0\0", 9) + bytesOf(Ints{1}) + '\4' +
         bytesOf(Ints{std::ssize(lengths), std::ssize(documents)}) + bytesOf(lengths) +
         bytesOf(offsets) + bytesOf(documents);
}

scan::Dataset openedDataset(const std::string& path, const std::string& flagWords) {
  Progress progress;
  return session::Session(flags(flagWords)).openDataset(path, progress);
}

scan::DatasetScan scanOf(const std::string& path, const std::string& flagWords,
                         const scan::ScanOptions& options) {
  Progress progress;
  return scanDataset(openedDataset(path, flagWords), options, progress);
}

QString findingsInDataset(const std::string& path, const std::string& flagWords) {
  std::vector<Finding> findings;
  for (const scan::SplitScan& split : scanOf(path, flagWords).splits) {
    std::ranges::copy(split.report.findings, std::back_inserter(findings));
  }
  return outlineOf(findings);
}

}  // namespace batchscope::test
