#include "engine/bev/rules/output_judge.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "engine/core/text.h"
#include "kernels/bev/tables.h"

namespace batchscope::bev {
namespace {

/// A pattern in fewer wrong cells than this may be chance.
constexpr int64_t leastCellsOfPattern = 4;

/// An interval counts as long only if it has more points than this.
constexpr int64_t longestShort = 8;

std::optional<Explanation> wrongChannels(const HostArray<int64_t>& wrong, int64_t cells) {
  std::vector<int64_t> channels;
  for (int64_t channel = 0; channel < wrong.size(); ++channel) {
    if (wrong[channel] > 0 && wrong[channel] < std::max(cells / 20, leastCellsOfPattern)) {
      return std::nullopt;
    }
    channels.insert(channels.end(), wrong[channel] > 0 ? 1 : 0, channel);
  }
  if (channels.empty() || std::ssize(channels) == wrong.size()) {
    return std::nullopt;
  }
  const bool isRun =
      channels.size() > 2 && channels.back() - channels.front() + 1 == std::ssize(channels);
  return Explanation{"channels", fmt::format("All are in {}, and the others are right",
                                             isRun ? fmt::format("channels {} to {}",
                                                                 channels.front(), channels.back())
                                                   : numbered("channel", channels))};
}

}  // namespace

OutputJudge::OutputJudge(const Context& context, const Problem& problem,
                         const ReferenceSums& reference, Rounding coarsest)
    : context_(context),
      problem_(problem),
      output_(*problem.input.output),
      elements_(context.load(output_.tensor)),
      reference_(reference),
      borders_(context, problem,
               [&device = context.device](const Operands& candidates, const Groups& byCell) {
                 return sumTermsExactly(device, byCell, forwardTerms(candidates));
               }),
      coarsest_(coarsest) {}

Trial OutputJudge::trialOf(const Sizes& sizes, const Borders& borders,
                           const ReferenceSums& reference) const {
  context_.progress.report("Checking the output", 0.7);
  const Trial strict(context_, output_, elements_, sizes.outputArrangement(), reference);
  return coarsest_ == Rounding::Tf32 ? borders.fairestTrial(strict, manyValuesOf(reference))
                                     : borders.withSlack(strict, coarsest_);
}

std::optional<Explanation> OutputJudge::otherLayout() const {
  const Sizes& declared = problem_.sizes();
  for (const std::string_view choice : outputOrderOption.choices) {
    Sizes sizes = declared;
    sizes.outputOrder = choice;
    if (choice != declared.outputOrder &&
        trialOf(sizes, borders_, reference_).fits(Excess::beyondFloat16)) {
      const std::string before = declared.outputOrder.empty()
                                     ? "its shape names no order"
                                     : "it was taken for " + declared.outputOrder;
      return Explanation{
          sizes.outputOrder,
          fmt::format("{0} is right in the order {1}, while {2}. If that is intended, declare it "
                      "with --output-order {1}",
                      output_.name, choice, before),
          Cure{"Read it as " + sizes.outputOrder, &outputOrderOption, sizes.outputOrder}};
    }
  }
  for (const std::string_view axis : outputFlipOption.choices) {
    Sizes sizes = declared;
    sizes.outputFlip = axis.front();
    if (trialOf(sizes, borders_, reference_).fits(Excess::beyondFloat16)) {
      return Explanation{
          fmt::format("flip-{}", axis),
          fmt::format("{} is right once it is mirrored along {}", output_.name, axis),
          Cure{fmt::format("Mirror it along {}", axis), &outputFlipOption, std::string(axis)}};
    }
  }
  return std::nullopt;
}

bool OutputJudge::fitsSumOf(const Operands& operands, Mode mode, const Borders& borders) const {
  Device& device = context_.device;
  return !overlapsEndlessly(device, operands, mode) &&
         trialOf(
             problem_.sizes(), borders,
             sumTermsExactly(device, groupByCell(device, operands, mode), forwardTerms(operands)))
             .fits(Excess::beyondFloat16);
}

bool OutputJudge::fitsValuesOf(const Operands& operands) const {
  return fitsSumOf(operands, problem_.input.mode(), borders_.withValuesOf(operands));
}

std::optional<Explanation> OutputJudge::otherReading() const {
  const PoolingInput& input = problem_.input;
  Operands swapped = problem_.operands;
  swapped.sizes.featIsChannelFirst = !swapped.sizes.featIsChannelFirst;
  swapped.feat = loadFeat(context_, input.feat->tensor, swapped.sizes);
  if (fitsValuesOf(swapped)) {
    const std::string layout = swapped.sizes.featIsChannelFirst ? "channel-first" : "channel-last";
    return Explanation{
        "feat-layout",
        fmt::format("It is what reading the memory of {} {} gives", input.feat->name, layout),
        Cure{"Read feat " + layout, &swapFeatOption,
             input.settings.isOn(swapFeatOption) ? "false" : "true"}};
  }
  for (const Mode mode : allModes) {
    const std::string name(nameOf(mode));
    if (mode != input.mode() && fitsSumOf(problem_.operands, mode, borders_)) {
      return Explanation{name, "It is what --mode " + name + " gives",
                         Cure{"Pool in mode " + name, &modeOption, name}};
    }
  }
  return std::nullopt;
}

Operands OutputJudge::withCamerasScaled(const std::vector<float>& factors) const {
  Operands scaled = problem_.operands;
  scaled.depth = scaleCameras(context_.device, scaled.depth, scaled.sizes.frustum,
                              upload(context_.device, factors));
  return scaled;
}

bool OutputJudge::fitsShortened(int64_t cut, int64_t most) const {
  Operands shorter = problem_.operands;
  shorter.intervals = shortened(context_.device, shorter.intervals, cut, most);
  return fitsSumOf(shorter, Mode::Add, borders_);
}

std::optional<Explanation> OutputJudge::otherScale(const Survey& survey) const {
  // The median is not swayed by the cells that have won or lost a point on a border.
  std::vector<float> factors;
  for (const RowAgreement& row : survey.rows) {
    if (const auto factor = static_cast<float>(row.product / row.square); std::isfinite(factor)) {
      factors.push_back(factor);
    }
  }
  if (factors.empty()) {
    return std::nullopt;
  }
  const auto middle = factors.begin() + std::ssize(factors) / 2;
  std::ranges::nth_element(factors, middle);
  const float factor = *middle;
  if (!fitsValuesOf(withCamerasScaled({factor}))) {
    return std::nullopt;
  }
  return Explanation{
      "scale", factor == 0 ? "It is all zeros"
                           : fmt::format("It is {:.3g} times the right sum everywhere", factor)};
}

std::optional<Explanation> OutputJudge::lostCamera() const {
  constexpr int64_t mostCameras = 32;
  const int64_t cameras = problem_.sizes().frustum.cameras;
  for (int64_t camera = 0; cameras <= mostCameras && camera < cameras; ++camera) {
    std::vector<float> factors(cameras, 1);
    factors[camera] = 0;
    // The slack of all cameras covers that of the others, and is known already.
    if (fitsSumOf(withCamerasScaled(factors), problem_.input.mode(), borders_)) {
      return Explanation{"camera", fmt::format("It is the sum without camera {}", camera)};
    }
  }
  return std::nullopt;
}

int64_t OutputJudge::shortestWrong(const Survey& survey) const {
  const HostArray<int64_t> points = reference_.points.download(context_.device);
  int64_t shortest = INT64_MAX;
  for (int64_t row = 0; row < points.size(); ++row) {
    shortest = survey.rows[row].wrong > 0 ? std::min(shortest, points[row]) : shortest;
  }
  return shortest == INT64_MAX ? 0 : shortest;
}

std::optional<Explanation> OutputJudge::lostPoints(const Survey& survey) const {
  if (fitsShortened(1, INT64_MAX)) {
    return Explanation{"last-point", "It is the sum without the last point of each interval"};
  }
  const int64_t shortest = shortestWrong(survey);
  if (shortest <= longestShort) {
    return std::nullopt;
  }
  // Half precision may hide the loss of the first few points past a limit.
  for (auto limit = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(shortest - 1)));
       4 * limit >= shortest; limit /= 2) {
    if (fitsShortened(0, limit)) {
      return Explanation{"long-intervals",
                         fmt::format("It is the sum of at most {} points of each interval", limit)};
    }
  }
  return std::nullopt;
}

std::optional<Explanation> OutputJudge::longIntervals(const Survey& survey) const {
  const int64_t shortest = shortestWrong(survey);
  const int64_t wrong =
      std::ranges::count_if(survey.rows, [](const RowAgreement& row) { return row.wrong > 0; });
  const int64_t asLong =
      std::ranges::count_if(reference_.points.download(context_.device),
                            [shortest](int64_t count) { return count >= shortest; });
  if (shortest <= longestShort || wrong < leastCellsOfPattern || 2 * wrong < asLong ||
      2 * asLong > survey.rows.size()) {
    return std::nullopt;
  }
  return Explanation{
      "long-intervals",
      fmt::format("All are in cells of {} points or more, and the shorter ones are right",
                  shortest)};
}

OutputJudge::Survey OutputJudge::surveyOf(const Trial& trial) const {
  Device& device = context_.device;
  const Arrangement arrangement = problem_.sizes().outputArrangement();
  const Agreement agreement =
      surveyAgreement(device, reference_, pickRows(device, elements_, arrangement, reference_.rows),
                      pickRows(device, {trial.excesses().as<const std::byte>(), DType::UInt8},
                               arrangement, reference_.rows),
                      Excess::beyondFloat16);
  return {agreement.rows.download(device), agreement.wrongInChannels.download(device)};
}

std::optional<Explanation> OutputJudge::subtleCauseOf(const Trial& trial) const {
  const Survey survey = surveyOf(trial);
  std::optional<Explanation> found = otherScale(survey);
  found = found ? found : lostPoints(survey);
  const HostArray<int64_t>& channels = survey.wrongInChannels;
  const bool allHavePoints = std::accumulate(channels.begin(), channels.end(), int64_t{0}) ==
                             trial.count(Excess::beyondFloat16);
  return found || !allHavePoints ? found : wrongChannels(channels, survey.rows.size());
}

std::optional<Explanation> OutputJudge::causeOf(const Trial& trial) const {
  std::optional<Explanation> found = otherReading();
  found = found ? found : subtleCauseOf(trial);
  found = found ? found : lostCamera();
  if (found) {
    return found;
  }
  const Survey survey = surveyOf(trial);
  const int64_t inCellsWithPoints =
      std::accumulate(survey.wrongInChannels.begin(), survey.wrongInChannels.end(), int64_t{0});
  if (inCellsWithPoints == 0) {
    return Explanation{"empty-cells",
                       "All are in cells without points, as if it was not zeroed first"};
  }
  if (inCellsWithPoints == trial.count(Excess::beyondFloat16)) {
    found = longIntervals(survey);
  }
  if (found || problem_.input.ranksBev) {
    return found;
  }
  // Under TF32, the right channels are a little off as well.
  const Survey lenient = surveyOf(borders_.withSlack(trial, Rounding::Tf32));
  return wrongChannels(lenient.wrongInChannels, lenient.rows.size());
}

}  // namespace batchscope::bev
