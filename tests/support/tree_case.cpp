#include "tests/support/tree_case.h"

#include <filesystem>
#include <numeric>

#include <fmt/format.h>

#include "tests/support/checking.h"

namespace batchscope::test {
namespace {

std::string npyOfBytes(const Shape& shape, std::string_view descr, std::string_view bytes) {
  std::string sizes;
  for (const int64_t size : shape) {
    sizes += fmt::format("{}, ", size);
  }
  return npyFile(
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", descr, sizes),
      bytes);
}

}  // namespace

std::string npyOfIds(const IdRows& rows) {
  std::vector<int32_t> ids;
  for (const Ints& row : rows) {
    for (const int64_t id : row) {
      ids.push_back(static_cast<int32_t>(id));
    }
  }
  return npyOfBytes({std::ssize(rows), rows.empty() ? 0 : std::ssize(rows.front())}, "<i4",
                    bytesOf(ids));
}

std::string npyOfZeros(const Shape& shape, std::string_view descr) {
  const int64_t bytes =
      std::accumulate(shape.begin(), shape.end(), int64_t{descr.back() - '0'}, std::multiplies());
  return npyOfBytes(shape, descr, std::string(bytes, '\0'));
}

TreeCase::TreeCase() {
  constexpr int64_t end = endOfText;
  write(prompts, npyOfIds({{1, 2, 3, end}, {4, 5, end, end}}));
  write(results, npyOfIds({{1, 2, 3, 10, 11, 12}, {4, 5, 20, end, end, end}}));
  write(twoBeams, npyOfIds({{1, 2, 3, 10, 11, 12},
                            {1, 2, 3, 10, 13, end},
                            {4, 5, 20, end, end, end},
                            {4, 5, 20, end, end, end}}));
  addEngine(engine);
}

void TreeCase::write(std::string_view name, std::string_view content) const {
  scratch_.write(trtllm::joinedPath("tree", name), content);
}

void TreeCase::remove(std::string_view name) const {
  std::filesystem::remove_all(path(name));
}

void TreeCase::addEngine(std::string_view folder, std::string_view config) const {
  write(trtllm::joinedPath(folder, "config.json"), config);
  write(trtllm::joinedPath(folder, "rank0.engine"), "engine");
}

trtllm::Resolution TreeCase::resolve(std::string_view flagWords) const {
  const Settings settings = flags(flagWords);
  return resolveSpec(strictContext(), *trtllm::openTree(root()), trtllm::specOf(settings),
                     settings);
}

trtllm::Scan TreeCase::scan(std::string_view flagWords) const {
  return scanTree(strictContext(), *trtllm::openTree(root()), flags(flagWords));
}

QString TreeCase::findings(std::string_view flagWords) const {
  return shortOutlineOf(scan(flagWords).verdicts.findings);
}

QString shortOutlineOf(std::vector<Finding> findings) {
  for (Finding& finding : findings) {
    finding.tensor = std::string(trtllm::fileNameOf(finding.tensor));
  }
  return outlineOf(findings).replace("output_tokens_fp16_plugin_packed_paged_tp1_pp1_cp1", "base");
}

}  // namespace batchscope::test
