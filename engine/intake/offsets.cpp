#include "engine/intake/offsets.h"

#include <algorithm>

#include "engine/intake/rows.h"

namespace batchscope::intake {
namespace {

std::optional<OffsetTensor> readOffsetTensor(const Context& context, const Batch& batch,
                                             std::string_view role, int64_t rows) {
  const Field* field = role.empty() ? nullptr : batch.find(role);
  if (field == nullptr) {
    return std::nullopt;
  }
  OffsetTensor tensor{role, field};
  const Shape shape = asRows(field->tensor()->shape());
  if (shape.size() == 2 && (shape[0] == 1 || shape[0] == rows)) {
    tensor.rowCount = shape[0];
    tensor.values = context.integersOnHost(*field->tensor());
  }
  return tensor;
}

std::optional<LengthList> readLengthList(const Context& context, const Batch& batch,
                                         std::string_view name) {
  const Field* field = batch.find(name);
  if (field == nullptr) {
    return std::nullopt;
  }
  LengthList list{field};
  std::ranges::copy_if(context.integersOnHost(*field->tensor()), std::back_inserter(list.lengths),
                       [](int64_t length) { return length >= 0; });
  return list;
}

/// Gathers spans row by row.
class SpanCollector {
 public:
  explicit SpanCollector(int64_t width) : width_(width) {}

  /// Adds the span from the end of the last one up to `offset`, unless that is empty.
  void extendTo(int64_t offset, int64_t realLength) {
    const int64_t end = rowStart_ + std::clamp<int64_t>(offset, 0, width_);
    if (end > offsets_.back()) {
      offsets_.push_back(end);
      realLengths_.push_back(realLength);
    }
  }

  void closeRow(int64_t realLength) {
    extendTo(width_, realLength);
    rowStart_ += width_;
  }

  OffsetSpans finish() const {
    return {HostArray<int64_t>::copyOf(offsets_), HostArray<int64_t>::copyOf(realLengths_)};
  }

 private:
  int64_t width_;
  int64_t rowStart_ = 0;
  std::vector<int64_t> offsets_{0};
  std::vector<int64_t> realLengths_;
};

}  // namespace

OffsetRow OffsetTensor::storedRow(int64_t index) const {
  const int64_t width = values.size() / rowCount;
  return {values.data() + index * width, static_cast<size_t>(width)};
}

OffsetRow OffsetTensor::row(int64_t index) const {
  OffsetRow entries = storedRow(index);
  while (!entries.empty() && entries.back() < 0) {
    entries = entries.first(entries.size() - 1);
  }
  return entries;
}

bool OffsetTensor::isOrdered() const {
  for (int64_t index = 0; index < rowCount; ++index) {
    const OffsetRow entries = row(index);
    if (entries.size() < 2 || entries.front() != 0 || !std::ranges::is_sorted(entries)) {
      return false;
    }
  }
  return rowCount > 0;
}

bool OffsetTensor::hasSameRowsAs(const OffsetTensor& other) const {
  bool same = rowCount == other.rowCount;
  for (int64_t index = 0; same && index < rowCount; ++index) {
    same = std::ranges::equal(row(index), other.row(index));
  }
  return same;
}

std::vector<const OffsetTensor*> Offsets::all() const {
  std::vector<const OffsetTensor*> tensors{&spans};
  if (real) {
    tensors.push_back(&*real);
  }
  for (const OffsetTensor& twin : twins) {
    tensors.push_back(&twin);
  }
  return tensors;
}

bool Offsets::seqLensFit() const {
  if (!seqLens || !spans.isOrdered()) {
    return false;
  }
  const OffsetRow entries = spans.row(0);
  const std::vector<int64_t>& lengths = seqLens->lengths;
  bool fit = lengths.size() + 1 == entries.size();
  for (size_t span = 0; fit && !seqLensMayExceed && span < lengths.size(); ++span) {
    fit = lengths[span] <= stepTo(entries, span + 1);
  }
  return fit;
}

std::optional<Offsets> readOffsets(const Context& context, const Batch& batch,
                                   const Dialect& dialect, int64_t rows, bool isLenient) {
  OffsetNames names = dialect.offsets;
  if (isLenient && !names.paddedWhenLenient.empty()) {
    names.padded = names.paddedWhenLenient;
  }
  const auto read = [&](std::string_view role) {
    return readOffsetTensor(context, batch, role, rows);
  };
  const std::optional<OffsetTensor> plain = read(names.plain);
  if (!plain) {
    return std::nullopt;
  }
  const std::optional<OffsetTensor> padded = read(names.padded);
  Offsets offsets{.spans = padded.value_or(*plain), .real = padded ? plain : read(names.unpadded)};
  for (const std::string_view role : names.twins) {
    if (const std::optional<OffsetTensor> twin = read(role)) {
      offsets.twins.push_back(*twin);
    }
  }
  offsets.seqLensMayExceed = isLenient;
  if ((dialect.usesSeqLens || isLenient) && offsets.spans.rowCount == 1) {
    offsets.seqLens = readLengthList(context, batch, "seq_lens");
    offsets.seqLensPadded = readLengthList(context, batch, "seq_lens_padded");
  }
  return offsets;
}

int64_t shardCountOf(const Offsets& offsets, int64_t width, std::optional<int64_t> cp, Cut cut) {
  if (width == 0 || !offsets.spans.isOrdered()) {
    return 1;
  }
  const int64_t total = offsets.spans.row(0).back();
  const int64_t count = total / width;
  if (count < 2 || total % width != 0 || cp.value_or(count) != count) {
    return 1;
  }
  const auto splitsEvenly = [count](int64_t offset) {
    return offset % count == 0 && offset / count % 2 == 0;
  };
  for (int64_t row = 0; row < offsets.spans.rowCount; ++row) {
    const OffsetRow entries = offsets.spans.row(row);
    if (entries.back() != total ||
        !std::ranges::all_of(cut == Cut::Row ? entries.last(1) : entries, splitsEvenly)) {
      return 1;
    }
  }
  return count;
}

OffsetSpans spansOf(const Offsets& offsets, int64_t rows, int64_t width, int64_t shardCount) {
  // A shard's real lengths are those of whole sequences, and say nothing of its own slots.
  const bool sound = offsets.spans.isOrdered() && shardCount == 1;
  const bool hasReal = sound && offsets.real && offsets.real->isOrdered() &&
                       offsets.real->rowCount == offsets.spans.rowCount;
  const bool hasSeqLens = sound && !offsets.real && offsets.seqLensFit();

  SpanCollector spans(width);
  for (int64_t row = 0; row < rows; ++row) {
    const OffsetRow entries = row < offsets.spans.rowCount ? offsets.spans.row(row) : OffsetRow();
    const OffsetRow real = hasReal ? offsets.real->row(row) : OffsetRow();
    for (size_t entry = 0; entry < entries.size(); ++entry) {
      int64_t realLength = width;
      if (hasReal && entry > 0) {
        realLength = stepTo(real, entry);
      } else if (hasSeqLens && offsets.seqLens && entry > 0) {
        realLength = offsets.seqLens->lengths[entry - 1];
      }
      spans.extendTo(entries[entry] / shardCount, realLength);
    }
    spans.closeRow(sound ? 0 : width);
  }
  return spans.finish();
}

}  // namespace batchscope::intake
