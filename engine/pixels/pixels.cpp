#include "engine/pixels/pixels.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "engine/core/json_writer.h"
#include "engine/core/text.h"
#include "engine/pixels/declarations.h"
#include "engine/pixels/rules/rules.h"
#include "engine/tokenizer/load.h"

namespace batchscope::pixels {
namespace {

std::vector<std::string_view> allPixelNames() {
  std::vector<std::string_view> all{"images", "input_ids", "attention_mask"};
  for (const std::span<const std::string_view> some :
       std::initializer_list<std::span<const std::string_view>>{imageNames, videoNames, audioNames,
                                                                extentNames}) {
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

RuleList allPixelRules() {
  RuleList all = valueRules();
  std::ranges::copy(shapeRules(), std::back_inserter(all));
  return all;
}

void adoptImageFacts(const tokenizer::ModelFiles& model, Settings& settings) {
  const tokenizer::ImageFacts& facts = model.images;
  if (!facts.mean.empty()) {
    settings.setText(meanOption, fmt::format("{:.9g}", fmt::join(facts.mean, ",")),
                     Source::Tokenizer);
    settings.setText(deviationOption, fmt::format("{:.9g}", fmt::join(facts.deviation, ",")),
                     Source::Tokenizer);
  }
  if (facts.patchSize == 0 && facts.encoderType.empty() && facts.mean.empty() &&
      settings.texts(options::placeholderId).empty()) {
    return;
  }
  const ImageModel* known = imageModelOfType(model.modelType);
  known = known != nullptr ? known : imageModelOfType(facts.encoderType);
  if (known == nullptr) {
    return;
  }
  settings.setText(imageModelOption, known->name, Source::Tokenizer);
  if (facts.patchSize > 0 && facts.patchSize <= patchSizeOption.most) {
    settings.set(patchSizeOption, facts.patchSize, Source::Tokenizer);
  }
  if (facts.mergeSize > 0 && facts.mergeSize != known->merge) {
    settings.set(options::mergeSize, facts.mergeSize, Source::Tokenizer);
  }
}

/// The pictures of a dataset are loaded only when it is trained on.
bool hasPixelsToCheck(const intake::Batch& batch) {
  return !batch.chunk && (!pixelFieldsOf(batch).empty() || lacksFeatures(batch));
}

int64_t countOfKind(const Gallery& gallery, PictureKind kind) {
  return std::ranges::count(gallery.pictures, kind, &Picture::kind);
}

bool isSlowToRead(const intake::Batch& batch) {
  constexpr int64_t mostQuickBytes = int64_t{32} << 20;
  int64_t bytes = 0;
  for (const intake::Field* field : pixelFieldsOf(batch)) {
    bytes += field->tensor()->byteCount();
  }
  return bytes > mostQuickBytes;
}

AreaCheck checkPixelsOfBatch(const Context& context, const intake::Batch& batch) {
  PixelsSummary summary{findPictures(context, batch)};
  const Gallery& gallery = summary.gallery;
  summary.normalisation = gallery.given;
  AreaResult result{.marksSlots = true};
  Collector collector;
  checkShapes(batch, gallery, collector);
  if (batch.isWantedQuickly && isSlowToRead(batch)) {
    result.isPartial = true;
    result.coverage.missed = "pixels";
  } else if (const ChannelRanges ranges = checkValues(context, batch, gallery, collector);
             !isEmpty(ranges)) {
    result.coverage.judged = {"pixels"};
    const Picture& first = gallery.pictures.front();
    if (gallery.given || first.likely != nullptr ||
        likeliestNormalisation(ranges, nullptr) != nullptr) {
      summary.normalisation = normalisationFor(first, ranges, gallery.given);
    }
  }
  if (!gallery.pictures.empty()) {
    result.facts = {{"pictures", summary.headline()}};
    result.usedFields = batch.fieldsNamed(extentNames);
  }
  for (const intake::Field* field : pixelFieldsOf(batch)) {
    result.usedFields.push_back(field->name);
  }
  result.keep("pixels", std::move(summary));
  return {std::move(result), collector.finish()};
}

}  // namespace

std::string PixelsSummary::headline() const {
  std::vector<std::string> parts;
  for (const auto& [kind, noun] : {std::pair{PictureKind::Image, "image"},
                                   {PictureKind::Video, "video"},
                                   {PictureKind::Audio, "sound"}}) {
    if (const int64_t count = countOfKind(gallery, kind); count > 0) {
      parts.push_back(counted(count, noun));
    }
  }
  if (normalisation && countOfKind(gallery, PictureKind::Audio) < std::ssize(gallery.pictures)) {
    parts.push_back(
        fmt::format("with {}{}", normalisation->text(), gallery.given ? "" : " (guessed)"));
  }
  return listed(parts);
}

void PixelsSummary::writeJson(JsonWriter& json) const {
  json.key("images").integer(countOfKind(gallery, PictureKind::Image));
  json.key("videos").integer(countOfKind(gallery, PictureKind::Video));
  json.key("sounds").integer(countOfKind(gallery, PictureKind::Audio));
  if (normalisation) {
    for (const auto& [key, values] :
         {std::pair{"mean", normalisation->mean}, {"std", normalisation->deviation}}) {
      json.key(key).beginArray();
      for (const double value : values) {
        json.number(value);
      }
      json.endArray();
    }
  }
}

std::shared_ptr<const PixelsSummary> picturesInTensor(const Tensor& tensor,
                                                      const PixelsSummary* ofBatch) {
  PixelsSummary own;
  if (ofBatch != nullptr) {
    own.normalisation = ofBatch->normalisation;
    std::ranges::copy_if(
        ofBatch->gallery.pictures, std::back_inserter(own.gallery.pictures),
        [&tensor](const Picture& picture) { return picture.tensor.sharesElementsWith(tensor); });
  }
  if (own.gallery.pictures.empty()) {
    constexpr int64_t leastGreySide = 16;
    const Shape& shape = tensor.shape();
    std::optional<PixelLayout> layout = stackLayoutOf(shape);
    if (!layout && shape.size() >= 4 && isFloat(tensor.dtype()) && tensor.size() > 0 &&
        shape[shape.size() - 3] == 1 &&
        std::min(shape[shape.size() - 2], shape.back()) >= leastGreySide) {
      layout = layoutOfTable(shape[shape.size() - 2], shape.back());
    }
    if (!layout || std::max(layout->height, layout->width) > INT32_MAX) {
      return nullptr;
    }
    own = {};
    own.gallery.pictures.push_back({.tensor = tensor,
                                    .layout = *layout,
                                    .kind = PictureKind::Video,
                                    .steps = tensor.size() / layout->stepSize()});
  }
  return std::make_shared<const PixelsSummary>(std::move(own));
}

const Area& area() {
  static const Area described{
      .name = "pixels",
      .title = "Pictures",
      .options = pixelOptions(),
      .checkOptions = {&imageModelOption, &meanOption, &deviationOption, &patchSizeOption},
      .names = allPixelNames(),
      .rules = allPixelRules(),
      .requireSoundSettings = [](const Settings& settings) { givenNormalisation(settings); },
      .adoptModel = adoptImageFacts,
      .appliesTo = hasPixelsToCheck,
      .check = checkPixelsOfBatch,
  };
  return described;
}

}  // namespace batchscope::pixels
