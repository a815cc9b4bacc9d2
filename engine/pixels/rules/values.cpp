// The rules on the values of pixels.

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/core/text.h"
#include "engine/intake/roles.h"
#include "engine/pixels/rules/rules.h"

namespace batchscope::pixels {
namespace {

constexpr Rule nonFiniteRule{
    .id = "pixels.non-finite",
    .severity = Severity::Error,
    .when = "Pixels, or the features of a sound, hold NaN or an infinity.",
    .why = "One such value spreads through attention, and makes the loss and all gradients NaN.",
    .advice = "Look for a deviation of 0, a damaged file, or an overflow in half precision.",
};

constexpr Rule rangeRule{
    .id = "pixels.range",
    .severity = Severity::Error,
    .when =
        "The values of an image or a video show that it was not rescaled, was rescaled or "
        "normalised twice, or was normalised otherwise than the model's files say. It is a warning "
        "if the normalisation is not known.",
    .why = "The encoder gets values far from any that it was trained on, and sees next to nothing.",
    .advice =
        "Give the processor levels from 0 to 255, or give it levels from 0 to 1 with "
        "do_rescale=False.",
};

constexpr Rule blankRule{
    .id = "pixels.blank",
    .severity = Severity::Warning,
    .when =
        "An image or a video is of one colour, and is neither padding nor a dummy that is masked "
        "out.",
    .why =
        "Loaders put in such a picture for a file that they cannot read. The model then learns to "
        "answer without looking.",
    .advice = "Let the loader raise its errors, and drop the samples whose files are missing.",
};

/// The tiles of one image, or any other picture by itself, without what is only padding.
struct MeasuredGroup {
  const Picture* picture = nullptr;  ///< It is the first of the group.
  ChannelRanges ranges = emptyRanges();
  bool hasNonFinite = false;
};

void addNonFinite(const intake::Batch& batch, const Tensor& tensor, const NonFinite& found,
                  const std::vector<const Picture*>& offenders, Collector& collector) {
  addOnPictures(
      collector, nonFiniteRule, batch, offenders,
      fmt::format("{} NaN or infinite; the first is at {}, in {}",
                  countedWith(found.count, "value", "is", "are"),
                  shapeText(indexOfFlat(found.first, tensor.shape())), offenders.front()->name()))
      .count = found.count;
}

/// Stacks are filled up with pictures of zeros, and LLaVA gives one to a row of text.
bool mayBeFiller(const intake::Batch& batch, const Gallery& gallery, const Picture& picture) {
  const bool isAmongGrids = picture.layout.patchCount() > 1 && gallery.pictures.size() > 1;
  return picture.slots.empty() && !isAmongGrids &&
         (picture.tensor.rank() >= 5 || batch.find(intake::roles::ids) != nullptr ||
          batch.has("image_sizes"));
}

/// Measures each picture, and reports the values that are not finite.
std::vector<MeasuredGroup> measureGroups(const Context& context, const intake::Batch& batch,
                                         const Gallery& gallery, Collector& collector) {
  std::vector<MeasuredGroup> groups;
  NonFinite nonFinite;
  std::vector<const Picture*> spoilt;
  for (const Picture& picture : gallery.pictures) {
    context.progress.report("Reading pixels",
                            static_cast<double>(&picture - gallery.pictures.data()) /
                                static_cast<double>(gallery.pictures.size()));
    const Measured measured = measurePicture(context, picture);
    nonFinite.add(measured.nonFinite);
    spoilt.insert(spoilt.end(), measured.nonFinite.count > 0 ? 1 : 0, &picture);
    const bool isPadding = isEmpty(measured.ranges) ||
                           (isAllZero(measured.ranges) && mayBeFiller(batch, gallery, picture));
    if (picture.kind == PictureKind::Audio || isPadding || picture.isDummy) {
      continue;
    }
    if (groups.empty() || groups.back().picture->group != picture.group) {
      groups.push_back({&picture});
    }
    widen(groups.back().ranges, measured.ranges);
    groups.back().hasNonFinite |= measured.nonFinite.count > 0;
  }
  if (!spoilt.empty()) {
    addNonFinite(batch, spoilt.front()->tensor, nonFinite, spoilt, collector);
  }
  return groups;
}

void addNonFiniteOutsidePictures(const std::string& origin, const Tensor& tensor,
                                 const NonFinite& found, std::string_view where,
                                 Collector& collector) {
  if (found.count > 0) {
    Finding finding(nonFiniteRule, origin,
                    fmt::format("{} NaN or infinite; the first is at {}{}",
                                countedWith(found.count, "value", "is", "are"),
                                shapeText(indexOfFlat(found.first, tensor.shape())), where));
    finding.count = found.count;
    collector.add(std::move(finding));
  }
}

void checkUnreadTensors(const Context& context, const Gallery& gallery, Collector& collector) {
  for (const Unread& unread : gallery.unread) {
    if (!unread.isMisfit) {
      addNonFiniteOutsidePictures(unread.origin, unread.tensor,
                                  findNonFinite(context, unread.tensor), "", collector);
    }
  }
}

/// A mask does not stop NaN, since attention multiplies it by 0.
void checkPatchPaddings(const Context& context, const Gallery& gallery, Collector& collector) {
  for (const PatchPadding& padding : gallery.paddings) {
    NonFinite found;
    for (const IndexRange elements : padding.elements) {
      const NonFinite here =
          findNonFinite(context, padding.tensor.part(elements.begin, elements.size()));
      found.add({here.count, elements.begin + here.first});
    }
    addNonFiniteOutsidePictures(padding.origin, padding.tensor, found, ", in the padding",
                                collector);
  }
}

/// Levels from 0 to 255 that are divided by 255 once more all end between 0 and 1.
bool isWithinOneLevel(const Normalisation& normalisation, const ChannelRanges& stored) {
  // This much is the rounding of bfloat16.
  constexpr double slack = 0.6;
  const ChannelRanges levels = normalisation.levelsOf(stored);
  return normalisation.name != "bytes" && leastOf(levels) >= -slack && mostOf(levels) <= 1 + slack;
}

/// Returns whether undoing the normalisation once gives values that the same normalisation has
/// made.
bool isAppliedTwice(const Normalisation& normalisation, const ChannelRanges& stored) {
  ChannelRanges once = normalisation.levelsOf(stored);
  for (int channel = 0; channel < 3; ++channel) {
    once.least[channel] /= 255;
    once.most[channel] /= 255;
  }
  return normalisation.made(once) && !isOneColour(stored) &&
         std::ranges::none_of(usualNormalisations(),
                              [&stored](const Normalisation& each) { return each.holds(stored); });
}

/// Returns the cause of a wrong range, or an empty text. `expected` may be null.
std::string_view causeOfRange(const MeasuredGroup& group, const Normalisation* expected,
                              bool isGiven) {
  const ChannelRanges& ranges = group.ranges;
  if (group.picture->tensor.dtype() == DType::UInt8) {
    return {};
  }
  // Augmentation may overshoot a little. Without a known model, plain levels are no fault, and
  // neither are levels less their mean, which reach far below 0.
  if (expected != nullptr ? mostOf(expected->levelsOf(ranges)) > 4 * 255
                          : mostOf(ranges) > 300 && leastOf(ranges) > -3) {
    return "not-rescaled";
  }
  const auto isDarkFor = [&ranges](const Normalisation& each) {
    return isWithinOneLevel(each, ranges);
  };
  if (!isOneColour(ranges) &&
      (isGiven ? isDarkFor(*expected) : std::ranges::any_of(usualNormalisations(), isDarkFor))) {
    return "rescaled-twice";
  }
  const auto isTwice = [&ranges](const Normalisation& each) {
    return isAppliedTwice(each, ranges);
  };
  if (isGiven ? !expected->holds(ranges) && isTwice(*expected)
              : std::ranges::any_of(usualNormalisations(), isTwice)) {
    return "normalised-twice";
  }
  const auto madeIt = [&ranges](const Normalisation& each) { return each.made(ranges); };
  return isGiven && !isOneColour(ranges) && !expected->made(ranges) &&
                 std::ranges::any_of(usualNormalisations(), madeIt) &&
                 group.picture->tensor.dtype() == DType::Float32
             ? "normalisation"
             : "";
}

std::string rangeMessage(const MeasuredGroup& group, const Normalisation* expected,
                         std::string_view cause) {
  std::string text = fmt::format("{} has values from {:.4g} to {:.4g}", group.picture->name(),
                                 leastOf(group.ranges), mostOf(group.ranges));
  if (expected != nullptr) {
    const auto [scale, offset] = expected->levels();
    ChannelRanges whole{};
    for (int channel = 0; channel < 3; ++channel) {
      whole.least[channel] = -offset[channel] / scale[channel];
      whole.most[channel] = (255 - offset[channel]) / scale[channel];
    }
    text +=
        fmt::format(", where black to white is {:.3g} to {:.3g}", leastOf(whole), mostOf(whole));
  }
  if (cause == "normalisation") {
    return fmt::format("{}: they were made with {}", text,
                       likeliestNormalisation(group.ranges, nullptr)->text());
  }
  if (cause == "normalised-twice") {
    return text + ": it was normalised twice";
  }
  return fmt::format("{}: it was {}", text,
                     cause == "not-rescaled" ? "never divided by 255" : "divided by 255 twice");
}

void checkRanges(const intake::Batch& batch, const Gallery& gallery,
                 const std::vector<MeasuredGroup>& groups, Collector& collector) {
  const auto expectedOf = [&gallery](const MeasuredGroup& group) {
    return gallery.given ? &*gallery.given : group.picture->likely;
  };
  std::map<std::string_view, std::vector<const MeasuredGroup*>> ofCause;
  for (const MeasuredGroup& group : groups) {
    ofCause[causeOfRange(group, expectedOf(group), gallery.given.has_value())].push_back(&group);
  }
  ofCause.erase("");
  for (const auto& [cause, offending] : ofCause) {
    std::vector<const Picture*> pictures(offending.size());
    std::ranges::transform(offending, pictures.begin(), &MeasuredGroup::picture);
    const Normalisation* expected = expectedOf(*offending.front());
    Finding& finding = addOnPictures(collector, rangeRule, batch, pictures,
                                     rangeMessage(*offending.front(), expected, cause));
    finding.cause = cause;
    finding.severity =
        expected == nullptr || cause == "normalisation" ? Severity::Warning : Severity::Error;
  }
}

std::string colourText(const MeasuredGroup& group, const Gallery& gallery) {
  const ChannelRanges levels =
      normalisationFor(*group.picture, group.ranges, gallery.given).levelsOf(group.ranges);
  if (isAllZero(group.ranges)) {
    return "all zeros";
  }
  if (mostOf(levels) < 1 || leastOf(levels) > 254) {
    return mostOf(levels) < 1 ? "all black" : "all white";
  }
  return fmt::format("all of the colour ({:.0f}, {:.0f}, {:.0f})", levels.least[0], levels.least[1],
                     levels.least[2]);
}

/// Returns whether a white picture may be a tile of a page's margin. In a stack without
/// placeholders, tiles cannot be told from whole images.
bool mayBeMargin(const MeasuredGroup& group, const Gallery& gallery) {
  const Picture& picture = *group.picture;
  return picture.kind == PictureKind::Image && picture.tensor.rank() == 4 &&
         picture.tensor.shape()[0] > 1 && picture.slots.empty() && picture.tokenSide == 0 &&
         colourText(group, gallery) == "all white";
}

void checkBlanks(const intake::Batch& batch, const Gallery& gallery,
                 const std::vector<MeasuredGroup>& groups, Collector& collector) {
  std::vector<const Picture*> blank;
  std::string colour;
  for (const MeasuredGroup& group : groups) {
    if (isOneColour(group.ranges) && !group.hasNonFinite && !mayBeMargin(group, gallery)) {
      colour = blank.empty() ? colourText(group, gallery) : colour;
      blank.push_back(group.picture);
    }
  }
  // Trainers add one dummy to a batch of text, so that all ranks run the vision encoder.
  const bool mayBeDummy =
      groups.size() == 1 && gallery.hasMaskedSlots && !gallery.knowsPlaceholders;
  if (!blank.empty() &&
      collector.canRun(blankRule, {{!mayBeDummy, "the placeholder ids, to tell a dummy"}})) {
    addOnPictures(collector, blankRule, batch, blank,
                  fmt::format("{} is {}", blank.front()->name(), colour));
  }
}

}  // namespace

RuleList valueRules() {
  return {&nonFiniteRule, &rangeRule, &blankRule};
}

ChannelRanges checkValues(const Context& context, const intake::Batch& batch,
                          const Gallery& gallery, Collector& collector) {
  const std::vector<MeasuredGroup> groups = measureGroups(context, batch, gallery, collector);
  checkUnreadTensors(context, gallery, collector);
  checkPatchPaddings(context, gallery, collector);
  checkRanges(batch, gallery, groups, collector);
  checkBlanks(batch, gallery, groups, collector);
  if (!gallery.unread.empty()) {
    collector.skipRemaining({&rangeRule, &blankRule}, "pixels of a known layout");
  }
  ChannelRanges all = emptyRanges();
  for (const MeasuredGroup& group : groups) {
    widen(all, group.ranges);
  }
  return all;
}

}  // namespace batchscope::pixels
