#include "tests/support/run_case.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/audit/audit.h"
#include "engine/audit/checker.h"
#include "engine/audit/declarations.h"
#include "engine/audit/report.h"
#include "engine/core/options.h"
#include "engine/core/text.h"

namespace batchscope::test {
namespace {

std::string paddedRow(int64_t tokens, int64_t labelOfPadding, int64_t variant) {
  Ints ids(tokens);
  std::iota(ids.begin(), ids.end(), 10);
  ids.front() += 100 * variant;
  Ints mask(tokens, 1);
  Ints labels = ids;
  labels.front() = -100;
  return fmt::format(R"({{"input_ids": [[{0}, 0, 0]], "attention_mask": [[{1}, 0, 0]], )"
                     R"("labels": [[{2}, {3}, {3}]]}})",
                     fmt::join(ids, ", "), fmt::join(mask, ", "), fmt::join(labels, ", "),
                     labelOfPadding);
}

Settings auditFlags(std::string_view flagWords) {
  const std::vector<std::string_view> words = splitAtAny(flagWords, " ");
  Settings own;
  std::vector<std::string_view> ofCheck;
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i] == "--resume") {
      own.setText(audit::resumeOption, "true");
    } else if (words[i] == "--shard") {
      own.setText(audit::shardOption, std::string(words.at(++i)));
    } else if (words[i] == "--jobs") {
      own.setText(audit::jobsOption, std::string(words.at(++i)));
    } else {
      ofCheck.push_back(words[i]);
    }
  }
  own.fillFrom(flags(fmt::format("{}", fmt::join(ofCheck, " "))));
  return own;
}

}  // namespace

std::string cleanDump(int64_t tokens, int64_t variant) {
  return paddedRow(tokens, -100, variant);
}

std::string faultyDump(int64_t tokens, int64_t variant) {
  return paddedRow(tokens, 0, variant);
}

std::string cutDump() {
  return cleanDump().substr(0, 40);
}

std::string writeCleanRun(const Scratch& scratch, int64_t steps, int64_t ranks) {
  for (int64_t step = 0; step < steps; ++step) {
    for (int64_t rank = 0; rank < ranks; ++rank) {
      scratch.write(fmt::format("run/step_{}/rank_{}.json", step, rank), cleanDump(6 + step, rank));
    }
  }
  return scratch.path("run");
}

std::string writeMixedRun(const Scratch& scratch) {
  scratch.write("run/step_9.json", cleanDump(9));
  scratch.write("run/step_10.json", faultyDump(10));
  scratch.write("run/step_11.json", cutDump());
  scratch.write("run/step_12.pt", contentOf(dataFile("batch.pt")));
  scratch.write("run/step_100 \"é\".json", faultyDump());
  scratch.write("run/train.log", "step 9: loss 2.5\n");
  return scratch.path("run");
}

Tally auditInto(const std::string& report, const std::vector<std::string>& paths,
                std::string_view flagWords, Progress* progress) {
  Settings settings = auditFlags(flagWords);
  settings.setText(audit::reportOption, report);
  settings.setText(options::device, "cpu");
  Progress unwatched;
  audit::Checker checker(session::Session(settings), unwatched);
  return audit::runAudit(paths, settings, checker, progress != nullptr ? *progress : unwatched);
}

std::vector<audit::Record> recordsIn(const std::string& report) {
  Progress unwatched;
  std::vector<audit::Record> records;
  audit::readReport(report, unwatched, [&records](audit::Record record, std::string_view /*line*/) {
    records.push_back(std::move(record));
  });
  return records;
}

}  // namespace batchscope::test
