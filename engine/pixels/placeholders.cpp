#include "engine/pixels/placeholders.h"

#include <algorithm>

#include "engine/core/options.h"
#include "engine/intake/roles.h"
#include "engine/intake/rows.h"
#include "kernels/common/marks.h"
#include "kernels/pixels/pixels.h"

namespace batchscope::pixels {
namespace {

/// The slots that hold one id.
struct Placeholders {
  IndexRange run(int64_t index) const { return {starts[index], ends[index] + 1}; }

  bool isAnyAttendedIn(IndexRange range) const {
    const auto* next = std::ranges::lower_bound(attended, range.begin);
    return next != attended.end() && *next < range.end;
  }

  HostArray<int64_t> slots;
  HostArray<int64_t> starts;
  HostArray<int64_t> ends;
  HostArray<int64_t> attended;
};

using Pictures = std::vector<Picture*>;

/// Gives each picture as many placeholders as it is known to have. With `sharesEvenly`, no count
/// may be known, and each picture gets an equal share of all.
bool pairByCounts(const Pictures& pictures, const Placeholders& all, bool sharesEvenly) {
  int64_t wanted = 0;
  const auto countOf = [&](const Picture& picture) {
    return sharesEvenly ? all.slots.size() / std::ssize(pictures) : picture.tokenCount;
  };
  for (const Picture* picture : pictures) {
    if (countOf(*picture) == 0 || (sharesEvenly && picture->tokenCount > 0)) {
      return false;
    }
    wanted += countOf(*picture);
  }
  if (wanted != all.slots.size()) {
    return false;
  }
  int64_t next = 0;
  for (Picture* picture : pictures) {
    picture->slots = {all.slots[next], all.slots[next + countOf(*picture) - 1] + 1};
    next += countOf(*picture);
  }
  return true;
}

bool pairWithRuns(const Pictures& pictures, const Placeholders& all) {
  if (std::ssize(pictures) != all.starts.size()) {
    return false;
  }
  for (int64_t place = 0; place < all.starts.size(); ++place) {
    pictures[place]->slots = all.run(place);
  }
  return true;
}

/// Idefics and SmolVLM keep the tiles of each row together, and pad them to the same number.
bool pairRowByRow(const Pictures& pictures, const Placeholders& all, const Shape& ids) {
  const Shape& shape = pictures.front()->tensor.shape();
  const int64_t each = std::ssize(pictures) / ids[0];
  if (shape.size() != 5 || shape[0] != ids[0] || shape[1] != each) {
    return false;
  }
  std::vector<int64_t> used(ids[0]);
  for (const int64_t start : all.starts) {
    if (++used[start / ids[1]] > each) {
      return false;
    }
  }
  std::ranges::fill(used, 0);
  for (int64_t run = 0; run < all.starts.size(); ++run) {
    const int64_t row = all.starts[run] / ids[1];
    pictures[row * each + used[row]++]->slots = all.run(run);
  }
  return true;
}

/// The ways to pair, the surest first.
enum class Way : uint8_t { Counts, Runs, RunForEachGroup, RowByRow, EvenShares };

bool pairPictures(Way way, const Pictures& pictures, const Placeholders& all, const Shape& ids) {
  if (way == Way::Counts || way == Way::EvenShares) {
    return pairByCounts(pictures, all, way == Way::EvenShares);
  }
  if (way == Way::RowByRow) {
    return pairRowByRow(pictures, all, ids);
  }
  Pictures chosen = pictures;
  if (way == Way::RunForEachGroup) {
    chosen.erase(std::ranges::unique(chosen, {}, &Picture::group).begin(), chosen.end());
  }
  return pairWithRuns(chosen, all);
}

std::vector<Placeholders> placeholdersOf(const Context& context, const intake::Batch& batch,
                                         const Tensor& tensor, Gallery& gallery) {
  Device& device = context.device;
  const intake::Field* stored = batch.find(intake::roles::attentionMask);
  const Buffer<const uint8_t> mask =
      stored != nullptr && stored->tensor()->shape() == tensor.shape()
          ? toFlags(device, context.load(*stored->tensor()))
          : Buffer<const uint8_t>();
  gallery.hasMaskedSlots = !mask.empty() && countMarked(device, mask, 1) < mask.size();
  std::vector<int64_t> ids = batch.settings.integers(options::placeholderId);
  gallery.knowsPlaceholders = !ids.empty();
  gallery.firstPlaceholder = tensor.size();
  std::vector<Placeholders> all;
  const Buffer<const int64_t> values =
      ids.empty() ? Buffer<const int64_t>() : context.loadWholeNumbers(tensor);
  for (auto id = ids.begin(); id != ids.end(); ++id) {
    if (std::find(ids.begin(), id, *id) != id) {
      continue;
    }
    const Buffer<const uint8_t> marks =
        markPlaceholders(device, values, mask, tensor.shape().back(), *id);
    const auto list = [&](uint8_t bits) {
      return listMarked(device, marks, bits).download(device);
    };
    if (const HostArray<int64_t> slots = list(PlaceholderMark::holds); !slots.empty()) {
      const HostArray<int64_t> attended = list(PlaceholderMark::isAttended);
      all.push_back(
          {slots, list(PlaceholderMark::startsRun), list(PlaceholderMark::endsRun), attended});
      gallery.attendedPlaceholders += attended.size();
      gallery.firstPlaceholder = attended.empty() ? gallery.firstPlaceholder
                                                  : std::min(gallery.firstPlaceholder, attended[0]);
    }
  }
  return all;
}

/// Pairs the pictures of one kind with the first id that fits them, which is then used up.
void placeKind(Way way, const Pictures& pictures, std::vector<Placeholders>& left,
               const Shape& ids) {
  if (pictures.empty() || !std::ranges::all_of(pictures, &IndexRange::empty, &Picture::slots)) {
    return;
  }
  const auto fitting = std::ranges::find_if(
      left, [&](const Placeholders& all) { return pairPictures(way, pictures, all, ids); });
  if (fitting != left.end()) {
    for (Picture* picture : pictures) {
      picture->isDummy |= !picture->slots.empty() && !fitting->isAnyAttendedIn(picture->slots);
    }
    left.erase(fitting);
  }
}

}  // namespace

void placePictures(const Context& context, const intake::Batch& batch, Gallery& gallery) {
  const intake::Field* ids = batch.find(intake::roles::ids);
  if (ids == nullptr || ids->tensor()->size() == 0 ||
      intake::asRows(ids->tensor()->shape()).size() != 2) {
    return;
  }
  std::vector<Placeholders> left = placeholdersOf(context, batch, *ids->tensor(), gallery);
  std::array<Pictures, 3> ofKind;
  for (Picture& picture : gallery.pictures) {
    if (!picture.isDummy) {
      ofKind.at(static_cast<size_t>(picture.kind)).push_back(&picture);
    }
    picture.isDummy |= gallery.knowsPlaceholders && gallery.attendedPlaceholders == 0 &&
                       picture.kind != PictureKind::Audio;
  }
  for (const Way way :
       {Way::Counts, Way::Runs, Way::RunForEachGroup, Way::RowByRow, Way::EvenShares}) {
    for (const Pictures& pictures : ofKind) {
      placeKind(way, pictures, left, intake::asRows(ids->tensor()->shape()));
    }
  }
  for (int64_t place = 0; place < std::ssize(gallery.pictures); ++place) {
    if (!gallery.pictures[place].slots.empty()) {
      gallery.bySlot.push_back(place);
    }
  }
  std::ranges::sort(gallery.bySlot, {},
                    [&gallery](int64_t place) { return gallery.pictures[place].slots.begin; });
}

}  // namespace batchscope::pixels
