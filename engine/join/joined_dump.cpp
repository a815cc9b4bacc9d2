#include "engine/join/joined_dump.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>
#include <unordered_map>

#include "engine/core/error.h"
#include "engine/core/memory.h"
#include "engine/core/names.h"
#include "engine/core/text.h"
#include "engine/intake/roles.h"

namespace batchscope::join {
namespace {

/// Where a tensor of a shard has its slots, and its rows.
struct SlotAxes {
  size_t slots = 0;
  std::optional<size_t> rows;
};

/// Returns whether a name is that of a tensor with an entry for each sequence or picture. It is
/// never joined, even if its length happens to equal the number of slots.
bool countsOtherThings(std::string_view name) {
  return std::ranges::any_of(options::detail::words("seqlen", "seq_len", "grid", "pixel"),
                             [name](std::string_view word) {
                               return names::lastWord(name).find(word) != std::string_view::npos;
                             });
}

std::optional<SlotAxes> slotAxesOf(const Shape& shape, int64_t rows, int64_t width) {
  if (shape.size() > 1 && shape[0] == rows && shape[1] == width) {
    return SlotAxes{1, 0};
  }
  if (!shape.empty() && rows == 1 && shape[0] == width) {
    return SlotAxes{0};
  }
  const auto slots = std::ranges::find(shape, width);
  // A square mask of one shard alone says nothing of what its slots see in the others.
  if (slots == shape.end() || (shape.size() == 4 && shape[2] == width && shape[3] == width)) {
    return std::nullopt;
  }
  SlotAxes axes{static_cast<size_t>(slots - shape.begin())};
  for (size_t axis = 0; axis < axes.slots; ++axis) {
    axes.rows = shape[axis] == rows ? axis : axes.rows;
  }
  // Position ids may be one row for all.
  return axes.rows || shape.size() == 1 || rows == 1 ||
                 (axes.slots > 0 && shape[axes.slots - 1] == 1)
             ? std::optional(axes)
             : std::nullopt;
}

int64_t productOf(const Shape& shape, size_t first, size_t end) {
  return std::accumulate(shape.begin() + static_cast<int64_t>(first),
                         shape.begin() + static_cast<int64_t>(end), int64_t{1}, std::multiplies());
}

/// Returns the whole tensor, which is copied together from the parts when it is first read. If it
/// has no axis of rows, `listedRow` says which row of the batch it belongs to.
Tensor joinAlong(std::vector<Tensor> parts, const CpSplit& split, SlotAxes axes,
                 int64_t listedRow) {
  const DType dtype = parts.front().dtype();
  Shape shape = parts.front().shape();
  shape[axes.slots] *= split.cp;
  const int64_t total = checkedByteCount(dtype, shape);
  return {dtype, shape, [=, parts = std::move(parts)](Progress& progress) {
            requireMemory(total, 1, "joining the shards");
            const int64_t wholeWidth = shape[axes.slots];
            const int64_t slotBytes =
                productOf(shape, axes.slots + 1, shape.size()) * sizeOf(dtype);
            const int64_t linesOfRow =
                productOf(shape, axes.rows.value_or(0) + 1, axes.slots + 1) / wholeWidth;
            Bytes whole(total);
            for (int64_t line = 0; total > 0 && line < productOf(shape, 0, axes.slots); ++line) {
              const int64_t row = axes.rows ? line / linesOfRow % split.rows : listedRow;
              for (int64_t slot = row * wholeWidth; slot < (row + 1) * wholeWidth;) {
                const CpChunk chunk = chunkAt(split, slot);
                const int64_t from = chunk.firstLocalSlot + (line - row) * split.localWidth();
                std::memcpy(whole.data() + (slot + (line - row) * wholeWidth) * slotBytes,
                            parts[chunk.rank].bytes(progress).data() + from * slotBytes,
                            chunk.slots.size() * slotBytes);
                slot = chunk.slots.end;
              }
            }
            return whole;
          }};
}

/// Large tensors, such as pixels, are compared at their start, their middle and their end.
bool holdSameElements(const Tensor& one, const Tensor& other, Progress& progress) {
  constexpr int64_t stretch = 65536;
  if (one.dtype() != other.dtype() || one.shape() != other.shape()) {
    return false;
  }
  if (one.size() <= 3 * stretch) {
    return std::ranges::equal(one.bytes(progress), other.bytes(progress));
  }
  return std::ranges::all_of(std::array<int64_t, 3>{0, 1, 2}, [&](int64_t half) {
    const int64_t first = (one.size() - stretch) * half / 2;
    return std::ranges::equal(one.part(first, stretch).bytes(progress),
                              other.part(first, stretch).bytes(progress));
  });
}

class Joiner {
 public:
  Joiner(const Context& context, const std::vector<ShardDump>& shards,
         const std::vector<FirstBatch>& batches, Cut cut)
      : progress_(context.progress), shards_(shards) {
    joining_->cut = cut;
    for (const auto& [dump, rank] : shards) {
      joining_->parts.push_back({dump->source, rank});
      auto& byName = entries_.emplace_back();
      for (const Entry& entry : dump->entries) {
        byName.emplace(entry.name, &entry);
      }
    }
    for (const auto& [batch, signs] : batches) {
      const std::optional<CpSplit> split = signs.splitUnder(cut, std::ssize(shards));
      if (!split || signs.kind == Signs::Kind::Uncut) {
        fail("batch {} of {} is not cut as the first one is", batch.name, fileOf(0));
      }
      const CpSplit& kept = joining_->splits.emplace(batch.name, *split).first->second;
      for (const intake::Field& field : batch.fields) {
        Use& use = uses_[field.origin];
        use.splits.push_back(&kept);
        use.isVital = intake::roles::isOfSlotsOrOffsets(field.roleName());
        use.isMask = intake::roles::attentionMask.goesBy(field.roleName());
      }
    }
  }

  Dump join() const {
    Dump whole = *shards_.front().dump;
    std::vector<std::string> leftOut;
    for (const Entry& entry : std::exchange(whole.entries, {})) {
      if (std::optional<Entry> joined = joinEntry(entry)) {
        whole.entries.push_back(std::move(*joined));
      } else if (entry.tensor() != nullptr && entry.tensor()->size() > 1 &&
                 entry.name != "cp_index") {
        leftOut.push_back(entry.name);
      }
    }
    if (!leftOut.empty()) {
      whole.notes.push_back(fmt::format(
          "The shards differ in {}, which cannot be joined and is left out.", listed(leftOut)));
    }
    whole.joining = joining_;
    return whole;
  }

 private:
  /// What the batches of the first shard make of one of its tensors.
  struct Use {
    std::vector<const CpSplit*> splits;  ///< A stack of batches has one for each.
    bool isVital = false;                ///< The whole batch would be misjudged without it.
    bool isMask = false;
  };

  const std::string& fileOf(size_t shard) const { return shards_[shard].dump->source; }

  Use useOf(const std::string& name) const {
    for (const std::string_view origin : {std::string_view(name), names::withoutIndices(name)}) {
      if (const auto found = uses_.find(origin); found != uses_.end()) {
        return found->second;
      }
    }
    return joining_->splits.size() == 1 ? Use{{&joining_->splits.begin()->second}} : Use();
  }

  std::optional<Entry> joinEntry(const Entry& first) const {
    // `pack` writes where each slot came from, which says nothing of the whole.
    if (first.name == "cp_index") {
      return std::nullopt;
    }
    if (first.tensor() == nullptr) {
      const bool isShared = std::ranges::all_of(entries_, [&first](const auto& byName) {
        const auto found = byName.find(first.name);
        return first.attribute() == nullptr ||
               (found != byName.end() && found->second->attribute() != nullptr &&
                *found->second->attribute() == *first.attribute());
      });
      return isShared ? std::optional(first) : std::nullopt;
    }
    const Use use = useOf(first.name);
    const std::vector<Tensor> parts = partsOf(first, use.isVital);
    if (parts.empty()) {
      return std::nullopt;
    }
    if (std::optional<Tensor> joined =
            countsOtherThings(first.name) ? std::nullopt : joinSlots(first.name, parts, use)) {
      return Entry{first.name, std::move(*joined), first.form};
    }
    for (size_t shard = 1; shard < parts.size(); ++shard) {
      if (holdSameElements(parts.front(), parts[shard], progress_)) {
        continue;
      }
      if (use.isVital && !use.isMask) {
        fail("{} differs between {} and {}", first.name, fileOf(0), fileOf(shard));
      }
      return std::nullopt;
    }
    return first;
  }

  /// Returns the tensor of each shard, or none unless they all have one of this type and shape.
  std::vector<Tensor> partsOf(const Entry& first, bool isVital) const {
    std::vector<Tensor> parts;
    for (size_t shard = 0; shard < shards_.size(); ++shard) {
      const auto found = entries_[shard].find(first.name);
      const Tensor* tensor = found != entries_[shard].end() ? found->second->tensor() : nullptr;
      if (tensor != nullptr && tensor->dtype() == first.tensor()->dtype() &&
          tensor->shape() == first.tensor()->shape()) {
        parts.push_back(*tensor);
      } else if (isVital) {
        fail("{} is {} in {}, and {} in {}", first.name, first.tensor()->typeText(), fileOf(0),
             tensor != nullptr ? tensor->typeText() : "missing", fileOf(shard));
      } else {
        return {};
      }
    }
    return parts;
  }

  /// Returns nothing for a tensor that has no axis along the slots.
  static std::optional<Tensor> joinSlots(const std::string& name, const std::vector<Tensor>& parts,
                                         const Use& use) {
    const Shape& shape = parts.front().shape();
    if (use.splits.empty() || shape.empty()) {
      return std::nullopt;
    }
    const CpSplit& split = *use.splits.front();
    if (use.splits.front() == use.splits.back() || shape.front() != std::ssize(use.splits)) {
      const std::optional<SlotAxes> axes = slotAxesOf(shape, split.rows, split.localWidth());
      const std::string_view last = names::lastPart(name);
      const int64_t listedRow =
          names::isIndex(last) ? parseInteger(last).value_or(0) % split.rows : 0;
      return axes ? std::optional(joinAlong(parts, split, *axes, listedRow)) : std::nullopt;
    }
    std::vector<Tensor> stack;
    for (int64_t index = 0; index < shape.front(); ++index) {
      std::vector<Tensor> ofBatch;
      std::ranges::transform(parts, std::back_inserter(ofBatch),
                             [index](const Tensor& part) { return part.at(index); });
      const std::optional<Tensor> joined = joinSlots({}, ofBatch, {{use.splits[index]}});
      if (!joined) {
        return std::nullopt;
      }
      stack.push_back(*joined);
    }
    Shape stacked = stack.front().shape();
    stacked.insert(stacked.begin(), shape.front());
    return concatenate(std::move(stack), parts.front().dtype(), std::move(stacked));
  }

  Progress& progress_;
  const std::vector<ShardDump>& shards_;
  std::vector<std::unordered_map<std::string_view, const Entry*>> entries_;
  std::map<std::string, Use, std::less<>> uses_;
  std::shared_ptr<Joining> joining_ = std::make_shared<Joining>();
};

}  // namespace

Dump joinDumps(const Context& context, const std::vector<ShardDump>& shards,
               const std::vector<FirstBatch>& batches, Cut cut) {
  return Joiner(context, shards, batches, cut).join();
}

}  // namespace batchscope::join
