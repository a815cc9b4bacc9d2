// This file implements the facade's commands.

#include "engine/bev/compute.h"
#include "engine/bev/plan.h"
#include "engine/core/version.h"
#include "engine/facade/access.h"
#include "engine/packing/pack.h"
#include "engine/positions/compute.h"

namespace batchscope::api {
namespace {

using EngineFindings = std::vector<batchscope::Finding>;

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

/// Returns `command(context, session, input)`, in a session that lasts for this one call.
template <class Command>
auto run(const Dump& dump, const Settings& settings, const Command& command) {
  return guarded([&] {
    const session::Session session(engineSettings(settings));
    const auto input =
        session::OpenInput::of(session::selected(Access::contentOf(dump), session.settings()));
    Progress progress;
    return session.run(progress,
                       [&](const Context& context) { return command(context, session, input); });
  });
}

/// Returns `command(context, batch)` for the batch that the settings choose.
template <class Command>
auto runOnBatch(const Dump& dump, const Settings& settings, std::string_view area,
                const Command& command) {
  return run(dump, settings,
             [&command, area](const Context& context, const session::Session& session,
                              const session::OpenInput& input) {
               return aboutFile(input.name, [&] {
                 return command(context, session.chosenBatch(context, *input.dump, area));
               });
             });
}

}  // namespace

Result check(const Dump& dump, const Settings& settings) {
  return run(
      dump, settings,
      [](const Context& context, const session::Session& session, const session::OpenInput& input) {
        const CheckReport report = session.check(context, input);
        return resultOf(!report.fails(session.settings()), report.findings(), {}, report.toJson());
      });
}

Result pack(const Dump& dump, const Settings& settings) {
  return runOnBatch(dump, settings, "packing",
                    [](const Context& context, const intake::Batch& batch) {
                      const auto [summary, tensors] = packing::pack(context, batch);
                      return resultOf(true, summary.findings, tensors, summary.toJson());
                    });
}

Result positions(const Dump& dump, const Settings& settings) {
  return runOnBatch(
      dump, settings, "positions", [](const Context& context, const intake::Batch& batch) {
        const auto ids = computePositions(context, batch, batchscope::positions::Output::Tensors);
        return resultOf(ids.isSound(), ids.findings, ids.tensors, ids.toJson());
      });
}

Result bev(const Dump& dump, const Settings& settings) {
  return runOnBatch(dump, settings, "bev", [](const Context& context, const intake::Batch& batch) {
    const auto pooled = computePooling(context, batch, batchscope::bev::Output::Tensors);
    return resultOf(pooled.isSound(), pooled.findings, pooled.tensors, pooled.toJson());
  });
}

struct BevPlan::State {
  batchscope::bev::Plan plan;
  batchscope::Settings settings;
};

BevPlan::BevPlan(const Dump& dump, const Settings& settings)
    : state_(guarded([&] {
        return std::make_shared<const State>(
            State{runOnBatch(dump, settings, "bev", batchscope::bev::Plan::of),
                  engineSettings(settings)});
      })) {}

Dump BevPlan::pool(const Tensor& depth, const Tensor& feat,
                   const std::optional<Tensor>& gradOut) const {
  return guarded([&] {
    Progress progress;
    return Access::dumpOf(
        session::Session(state_->settings).run(progress, [&](const Context& context) {
          return state_->plan.pool(
              context, Access::contentOf(depth), Access::contentOf(feat),
              gradOut ? std::optional(Access::contentOf(*gradOut)) : std::nullopt);
        }));
  });
}

std::string version() {
  return versionText();
}

}  // namespace batchscope::api
