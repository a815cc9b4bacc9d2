// The rules that need no pixel's value.

#include <algorithm>

#include "engine/core/options.h"
#include "engine/core/text.h"
#include "engine/intake/roles.h"
#include "engine/pixels/rules/rules.h"

namespace batchscope::pixels {
namespace {

constexpr Rule layoutRule{
    .id = "pixels.layout",
    .severity = Severity::Error,
    .when =
        "The pixels do not fit their grids. If their layout is merely unknown, this is a note, and "
        "only pixels.non-finite judges them.",
    .why = "The vision encoder fails, or cuts the patches into the wrong images.",
    .advice =
        "Concatenate pixels and grids in the same order. For an unknown layout, give --tokenizer "
        "or --image-model.",
};

constexpr Rule sizeRule{
    .id = "pixels.size",
    .severity = Severity::Error,
    .when = "An image's height or width is no multiple of the pixels that make one token.",
    .why =
        "The encoder drops the last patches, and may give another number of features than there "
        "are placeholders.",
    .advice =
        "Resize to a multiple of the patch size times the merge size, as the whole processor does.",
};

constexpr Rule missingRule{
    .id = "pixels.missing",
    .severity = Severity::Warning,
    .when =
        "The batch has the placeholders that the model's config names, and neither features, grids "
        "nor embeddings.",
    .why = "The model is then trained to answer about pictures or sounds that it is never given.",
    .advice =
        "Keep pixel_values in the collator, and set remove_unused_columns=False. If they were only "
        "left out of the dump, ignore this rule.",
};

void placeAtSlot(Finding& finding, const intake::Batch& batch, int64_t slot) {
  const int64_t width = batch.find(intake::roles::ids)->tensor()->shape().back();
  finding.row = slot / width;
  finding.index = slot % width;
  finding.example = slot;
}

void checkSizes(const intake::Batch& batch, const Gallery& gallery, Collector& collector) {
  std::vector<const Picture*> odd;
  for (const Picture& picture : gallery.pictures) {
    if (picture.tokenSide > 0 && (picture.layout.height % picture.tokenSide != 0 ||
                                  picture.layout.width % picture.tokenSide != 0)) {
      odd.push_back(&picture);
    }
  }
  if (!odd.empty()) {
    const Picture& first = *odd.front();
    addOnPictures(collector, sizeRule, batch, odd,
                  fmt::format("{} has {}×{} pixels, where a token covers {} each way", first.name(),
                              first.layout.height, first.layout.width, first.tokenSide));
  }
}

}  // namespace

Finding& addOnPictures(Collector& collector, const Rule& rule, const intake::Batch& batch,
                       const std::vector<const Picture*>& offenders, std::string message) {
  const Picture& first = *offenders.front();
  if (offenders.size() > 1) {
    message += fmt::format("; {} more like it", grouped(std::ssize(offenders) - 1));
  }
  Finding& finding = collector.add(rule, first.origin, std::move(message));
  finding.count = std::ssize(offenders);
  std::vector<int64_t> slots;
  for (const Picture* picture : offenders) {
    if (!picture->slots.empty()) {
      slots.push_back(picture->slots.begin);
    }
  }
  if (!first.slots.empty()) {
    placeAtSlot(finding, batch, first.slots.begin);
    std::ranges::sort(slots);
    finding.offenders = HostArray<int64_t>::copyOf(slots);
  }
  return finding;
}

RuleList shapeRules() {
  return {&layoutRule, &sizeRule, &missingRule};
}

bool lacksFeatures(const intake::Batch& batch) {
  const auto holdsFeatures = [](const intake::Field& field) {
    const bool isEmpty = field.tensor() != nullptr
                             ? field.tensor()->size() == 0
                             : std::get_if<std::monostate>(field.attribute()) != nullptr;
    return !isEmpty && intake::isNamedAsFeatures(field.origin);
  };
  return batch.settings.isFrom(options::placeholderId, Source::Tokenizer) &&
         std::ranges::none_of(batch.fields, holdsFeatures) &&
         std::ranges::none_of(batch.leftOut, intake::isNamedAsFeatures, &intake::LeftOut::origin) &&
         batch.find(intake::roles::ids) != nullptr;
}

void checkShapes(const intake::Batch& batch, const Gallery& gallery, Collector& collector) {
  for (const Unread& unread : gallery.unread) {
    Finding finding(unread.hasOddSize ? sizeRule : layoutRule, unread.origin, unread.problem);
    finding.severity = unread.isMisfit ? Severity::Error : Severity::Info;
    if (unread.isMisfit) {
      finding.yieldsTo = {"positions.pixel-rows", "positions.bad-grid"};
    }
    collector.addOnce(std::move(finding));
  }
  checkSizes(batch, gallery, collector);
  if (gallery.attendedPlaceholders > 0 && lacksFeatures(batch)) {
    Finding& finding =
        collector.add(missingRule, batch.find(intake::roles::ids)->origin,
                      fmt::format("the ids have {}, but the batch has no pixels or other features",
                                  counted(gallery.attendedPlaceholders, "placeholder")));
    finding.count = gallery.attendedPlaceholders;
    placeAtSlot(finding, batch, gallery.firstPlaceholder);
  }
}

}  // namespace batchscope::pixels
