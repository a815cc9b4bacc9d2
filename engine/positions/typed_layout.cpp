#include "engine/positions/typed_layout.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "engine/core/text.h"
#include "engine/positions/prompt.h"

namespace batchscope::positions {
namespace {

constexpr int64_t mostTokens = int64_t{1} << 24;

[[noreturn]] void failItem(std::string_view item) {
  fail("\"{}\" is none of text N, image HxW and video TxHxW @SECONDS. Part the items with commas.",
       item);
}

Grid gridIn(std::string_view item, std::string_view text) {
  Grid grid{1, 1, 1};
  const std::vector<std::string_view> entries = splitAtAny(text, "x×* ");
  if (entries.size() != 2 && entries.size() != 3) {
    failItem(item);
  }
  std::ranges::transform(entries, grid.end() - entries.size(),
                         [](std::string_view entry) { return parseInteger(entry).value_or(0); });
  return grid;
}

float secondsIn(std::string_view item, std::string_view text) {
  float seconds = -1;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), seconds);
  if (error != std::errc() || end != text.end() || !std::isfinite(seconds) || seconds < 0) {
    failItem(item);
  }
  return seconds;
}

class PromptWriter {
 public:
  explicit PromptWriter(Model model) : model_(std::move(model)) {}

  void addItem(std::string_view item) {
    const std::string_view kind = item.substr(0, item.find(' '));
    const std::string_view rest = trimmed(item.substr(kind.size()));
    const std::string_view size = rest.substr(0, rest.find('@'));
    if (kind == "text" && parseInteger(rest) >= 0) {
      addText(parseInteger(rest).value_or(0));
    } else if (kind == "image" && size == rest) {
      addImage(shapeOf(item, gridIn(item, size), SegmentKind::Image, images_));
    } else if (kind == "video") {
      addVideo(shapeOf(item, gridIn(item, size), SegmentKind::Video, videos_));
      seconds_.push_back(size == rest ? 1 : secondsIn(item, trimmed(rest.substr(size.size() + 1))));
    } else {
      failItem(item);
    }
  }

  Dump finish() const {
    if (ids_.empty()) {
      fail("The layout has no tokens. Try: {}", exampleLayout);
    }
    const auto table = [](const std::vector<int64_t>& values, int64_t width) {
      return Tensor(DType::Int64, {std::ssize(values) / width, width},
                    HostArray<int64_t>::copyOf(values));
    };
    Dump dump{.source = "prompt", .format = "typed layout"};
    dump.entries.push_back({"input_ids", table(ids_, std::ssize(ids_))});
    dump.entries.push_back({"image_grid_thw", table(images_, 3)});
    dump.entries.push_back({"video_grid_thw", table(videos_, 3)});
    dump.entries.push_back({"second_per_grid_ts", Tensor(DType::Float32, {std::ssize(seconds_)},
                                                         HostArray<float>::copyOf(seconds_))});
    return dump;
  }

 private:
  Grid shapeOf(std::string_view item, const Grid& grid, SegmentKind kind,
               std::vector<int64_t>& list) const {
    const Grid shape = shapeOfGrid(model_, grid, kind);
    if (shape[0] == 0) {
      fail("\"{}\" is in patches, and {} merges them {}×{}×{} into tokens. Give multiples of that.",
           item, model_.name, kind == SegmentKind::Video ? model_.temporalMerge : 1,
           model_.mergeSize, model_.mergeSize);
    }
    requireRoom(productOf(shape));
    list.insert(list.end(), grid.begin(), grid.end());
    return shape;
  }

  void requireRoom(int64_t tokens) const {
    if (tokens > mostTokens - std::ssize(ids_)) {
      fail("The layout has more than {} tokens.", grouped(mostTokens));
    }
  }

  void add(MaybeId id, int64_t count = 1) {
    requireRoom(count);
    ids_.insert(ids_.end(), id.given ? count : 0, id.value);
  }

  void addText(int64_t count) {
    constexpr int64_t firstWord = 100;
    requireRoom(count);
    for (int64_t word = 0; word < count; ++word) {
      ids_.push_back(firstWord + word % firstWord);
    }
  }

  void addImage(const Grid& shape) {
    add(model_.ids.start);
    add(model_.ids.image, productOf(shape));
    add(model_.ids.end);
  }

  void addVideo(const Grid& shape) {
    const SpecialIds& special = model_.ids;
    const int64_t spans = model_.splitsFrames ? shape[0] : 1;
    add(special.opensVideo);
    for (int64_t span = 0; span < spans; ++span) {
      addText(model_.splitsFrames ? 1 : 0);  // This stands for the frame's timestamp.
      add(special.videoStart.given ? special.videoStart : special.start);
      add({model_.videoId()}, productOf(shape) / spans);
      add(special.videoEnd.given ? special.videoEnd : special.end);
    }
    add(special.closesVideo);
  }

  Model model_;
  std::vector<int64_t> ids_;
  std::vector<int64_t> images_;
  std::vector<int64_t> videos_;
  std::vector<float> seconds_;
};

}  // namespace

Dump dumpOfLayout(std::string_view layout, const Settings& settings, Progress& progress) {
  PromptWriter writer(
      namedModel(settings, progress).value_or(withOverrides(modelNamed("qwen2.5-vl"), settings)));
  for (const std::string_view item : splitAtAny(layout, ",")) {
    if (!trimmed(item).empty()) {
      writer.addItem(trimmed(item));
    }
  }
  return writer.finish();
}

}  // namespace batchscope::positions
