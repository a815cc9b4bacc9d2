// The facade's commands.

#include "engine/bev/compute.h"
#include "engine/check/check.h"
#include "engine/core/version.h"
#include "engine/facade/access.h"
#include "engine/packing/pack.h"
#include "engine/positions/compute.h"
#include "engine/tokenizer/load.h"

namespace batchscope::api {
namespace {

using EngineFindings = std::vector<batchscope::Finding>;

/// A call's arguments, as the engine takes them.
struct Call {
  batchscope::Dump dump;
  batchscope::Settings settings;
  batchscope::Settings fallbacks;  ///< the tokenizer's

  intake::Intake intake() const { return {dump, settings, fallbacks}; }

  intake::Batch batch(const Context& context) const {
    const intake::Intake batches = intake();
    return batches.makeBatch(context, batches.chosenBatch());
  }
};

Result resultOf(bool passed, const EngineFindings& findings,
                const std::vector<NamedTensor>& tensors, std::string json) {
  Result result{.passed = passed, .tensors = Access::dumpOf(tensors), .json = std::move(json)};
  for (const batchscope::Finding& finding : findings) {
    result.findings.push_back({.rule = std::string(finding.rule->id),
                               .severity = static_cast<Severity>(finding.severity),
                               .message = finding.message,
                               .advice = std::string(finding.rule->advice),
                               .count = finding.count,
                               .batch = finding.batch,
                               .tensor = finding.tensor,
                               .row = finding.row,
                               .index = finding.index});
  }
  return result;
}

Result run(const Dump& dump, const Settings& settings,
           Result (*command)(const Context&, const Call&)) {
  return guarded([&] {
    Call call{Access::contentOf(dump), engineSettings(settings)};
    if (call.settings.has(options::select)) {
      call.dump = call.dump.select(call.settings.text(options::select));
    }
    if (call.settings.has(options::tokenizer)) {
      Progress progress;
      call.fallbacks =
          tokenizer::loadTokenizer(call.settings.text(options::tokenizer), progress)->settings;
    }
    return aboutFile(call.dump.source, [&] {
      return onDevice(call.settings,
                      [&](const Context& context) { return command(context, call); });
    });
  });
}

}  // namespace

Result check(const Dump& dump, const Settings& settings) {
  return run(dump, settings, [](const Context& context, const Call& call) {
    const CheckReport report = checkDump(context, call.dump, call.settings, call.fallbacks);
    return resultOf(!report.fails(call.settings), report.findings(), {}, report.toJson());
  });
}

Result pack(const Dump& dump, const Settings& settings) {
  return run(dump, settings, [](const Context& context, const Call& call) {
    const intake::Intake batches = call.intake();
    const auto [summary, tensors] =
        packing::pack(context, completeBatch(context, batches, batches.chosenBatch()));
    return resultOf(true, summary.findings, tensors, summary.toJson());
  });
}

Result positions(const Dump& dump, const Settings& settings) {
  return run(dump, settings, [](const Context& context, const Call& call) {
    const auto ids =
        computePositions(context, call.batch(context), batchscope::positions::Output::Tensors);
    return resultOf(ids.isSound(), ids.findings, ids.tensors, ids.toJson());
  });
}

Result bev(const Dump& dump, const Settings& settings) {
  return run(dump, settings, [](const Context& context, const Call& call) {
    const auto pooled =
        computePooling(context, call.batch(context), batchscope::bev::Output::Tensors);
    return resultOf(pooled.isSound(), pooled.findings, pooled.tensors, pooled.toJson());
  });
}

std::string version() {
  return versionText();
}

}  // namespace batchscope::api
