// Profiling tables: CSV, Parquet, the output of profilers, shape lists, the mapping and queries.

#include <sys/mman.h>

#include "engine/formats/descriptor.h"
#include "engine/profiling/comparing/comparison.h"
#include "engine/profiling/curves/accuracy.h"
#include "engine/profiling/curves/curve_values.h"
#include "engine/profiling/curves/survey.h"
#include "engine/profiling/declarations.h"
#include "engine/profiling/estimates/estimation.h"
#include "engine/profiling/estimates/shape_view.h"
#include "engine/profiling/loading/load.h"
#include "engine/profiling/queries/example_query.h"
#include "engine/profiling/queries/explanation.h"
#include "engine/profiling/queries/lookup.h"
#include "tests/fuzz/harness.h"
#include "tests/support/one_call.h"

namespace batchscope::fuzz {
namespace {

using namespace profiling;

/// For the readers that take only a path.
class FileInMemory {
 public:
  explicit FileInMemory(std::string_view content) : file_(memfd_create("input", 0)) {
    if (!file_.writeAll(content)) {
      throw std::runtime_error("a file in memory cannot be written");
    }
  }

  std::string path() const { return fmt::format("/proc/self/fd/{}", file_.number()); }

 private:
  formats::Descriptor file_;
};

void askForExamples(const Profile& profile) {
  for (const Table& table : profile.tables) {
    if (const OpEntry* entry = opUsing(profile, table.name)) {
      attempt([&] {
        explainQuery(context(), profile, exampleFor(profile, *entry, nullptr).parse(), {});
      });
    }
  }
}

void estimateAroundFirstPoints(const Survey& survey, const Settings& settings) {
  for (const TableSurvey& table : survey.tables) {
    if (table.surface) {
      SweptShape shape = table.surface->points().front().shape;
      std::ranges::transform(shape.sizes, shape.sizes.begin(),
                             [](double size) { return 1.5 * size; });
      const std::vector<Assignment> asked = table.surface->describe(shape);
      viewShape(context(), table.surface, asked, {.quantity = MapQuantity::Throughput}, nullptr);
      attempt([&] {
        estimateQueries(context(), *survey.profile, ShapeQueries(asked), settings).toJson();
      });
    }
  }
}

}  // namespace

void takeTables(const std::string& input) {
  const Files files = filesIn(input);
  const bool isFlat = !files.contains(std::string(mappingFileName));
  Settings settings = smallLimits().setText(atOption, "1,100,5000.5");
  Progress& progress = context().progress;
  const auto profile = std::make_shared<const Profile>(
      isFlat ? loadProfile(FileInMemory(input).path(), settings, progress)
             : loadDatabase("database", files, settings, progress));
  requireKnownLayout(*profile);

  test::checkProfile(context(), *profile, settings).toJson();
  accuracyJson(measureAccuracy(context(), *profile));
  listCurves(context(), *profile, settings).toJson();
  const Survey survey = surveyOf(context(), profile);
  compareProfiles(*profile, profile, settings, progress).toJson(settings);
  if (isFlat) {
    estimateAroundFirstPoints(survey, settings);
    return;
  }
  askForExamples(*profile);
  if (const auto queries = files.find("queries.json"); queries != files.end()) {
    settings.setText(gridOption, "2,8,2");
    const FileInMemory file(queries->second);
    Answers answers(context(), *profile, readQueries(file.path(), settings, progress), settings);
    answers.addRanges(context(), *profile);
    answers.toJson();
  }
}

}  // namespace batchscope::fuzz
