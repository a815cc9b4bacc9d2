#include "tests/engine/pack_reference.h"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>
#include <rapidcheck.h>

#include "tests/support/random.h"

namespace batchscope::test {
namespace {

using Token = PackCase::Token;
using Row = std::vector<Token>;

struct ReferenceSlot {
  int64_t id = 0;
  int64_t target = PackCase::ignored;
  bool attended = false;
  int64_t token = -1;
  double tag = 0;  ///< its vector is tag, 2 * tag, 3 * tag
};

using Sequence = std::vector<ReferenceSlot>;

bool isPlaceholder(const Token& token) {
  return token.id == 1 || token.id == 2;
}

bool isPad(const PackCase& batch, const Token& token) {
  return batch.form != PackCase::Form::Masked && token.id == batch.padId;
}

int64_t targetBeforeUnpadding(const Token& token) {
  return token.inLoss ? token.target : PackCase::ignored;
}

bool isKept(const PackCase& batch, const Row& row, int64_t column) {
  if (batch.form != PackCase::Form::Padded) {
    return batch.form == PackCase::Form::Flat || row[column].attended;
  }
  return column + 1 == std::ssize(row) ||
         !std::all_of(row.begin(), row.begin() + column + 1,
                      [&](const Token& token) { return isPad(batch, token); });
}

std::vector<Sequence> splicedSequences(const PackCase& batch) {
  std::vector<Sequence> sequences;
  int64_t index = 0;
  double frameTag = 0;
  for (const Row& row : batch.rows) {
    Sequence& sequence = sequences.emplace_back();
    for (int64_t column = 0; column < std::ssize(row); ++column, ++index) {
      const Token& token = row[column];
      if (!isKept(batch, row, column)) {
        continue;
      }
      if (!isPlaceholder(token)) {
        const bool pad = isPad(batch, token);
        sequence.push_back({token.id, pad ? PackCase::ignored : targetBeforeUnpadding(token), !pad,
                            index, static_cast<double>(index + 1)});
      }
      for (int64_t frame = 0; isPlaceholder(token) && frame < token.frames; ++frame) {
        sequence.push_back({token.id, PackCase::ignored, true, index, --frameTag});
      }
    }
  }
  return sequences;
}

void appendVectorOf(std::vector<double>& vectors, double tag) {
  vectors.insert(vectors.end(), {tag, 2 * tag, 3 * tag});
}

void appendSequence(ReferenceLayout& layout, const Sequence& sequence, size_t shift) {
  for (size_t place = 0; place < sequence.size(); ++place) {
    layout.ids.push_back(sequence[place].id);
    layout.labels.push_back(place + shift < sequence.size() ? sequence[place + shift].target
                                                            : PackCase::ignored);
    layout.positions.push_back(static_cast<int64_t>(place));
    layout.attended.push_back(sequence[place].attended ? 1 : 0);
    layout.tokens.push_back(sequence[place].token);
    appendVectorOf(layout.vectors, sequence[place].tag);
  }
  layout.offsets.push_back(std::ssize(layout.ids));
}

size_t longestOf(const std::vector<Sequence>& sequences) {
  return std::ranges::max(sequences, {}, &Sequence::size).size();
}

/// Targets that follow the ids at another offset by chance would be refused as shifted. So a target
/// that equals a neighbour's id becomes the slot's own id.
void keepUnshifted(Row& row) {
  for (int64_t column = 0; column < std::ssize(row); ++column) {
    const auto first = row.begin() + std::max<int64_t>(column - 1, 0);
    const auto last = row.begin() + std::min<int64_t>(column + 3, std::ssize(row));
    if (std::ranges::find(first, last, row[column].target, &Token::id) != last) {
      row[column].target = row[column].id;
    }
  }
}

Row anyRow(int64_t width) {
  const int64_t leftPads = anyBetween(0, 1) * anyBetween(0, width);
  const int64_t rightPads = anyBetween(0, 1) * anyBetween(0, width);
  Row row(width);
  for (int64_t column = 0; column < width; ++column) {
    const bool padding = column < leftPads || column >= width - rightPads;
    row[column] = {.id = padding ? 7 : anyBetween(0, 8),
                   .target = anyBetween(0, 2) == 0 ? PackCase::ignored : anyBetween(0, 8),
                   .inLoss = anyBetween(0, 4) > 0,
                   .attended = anyBetween(0, 3) > 0,
                   .frames = anyBetween(0, 5)};
  }
  keepUnshifted(row);
  return row;
}

}  // namespace

PackCase PackCase::generate() {
  PackCase batch{.form = static_cast<Form>(anyBetween(0, 2)),
                 .padId = anyBetween(0, 4) > 0 ? std::optional<int64_t>(7) : std::nullopt,
                 .cp = anyBetween(1, 3),
                 .tp = anyBetween(1, 6),
                 .alignment = anyBetween(1, 4)};
  const int64_t width = anyBetween(1, 12);
  for (int64_t rows = anyBetween(1, 5); rows > 0; --rows) {
    batch.rows.push_back(anyRow(batch.form == Form::Flat ? anyBetween(1, 12) : width));
  }
  RC_PRE(std::ranges::none_of(splicedSequences(batch), &Sequence::empty));
  return batch;
}

std::string PackCase::geometryFlags() const {
  return fmt::format("--cp {} --tp {} --token-alignment {}", cp, tp, alignment);
}

intake::Batch PackCase::toBatch(const std::string& extraFlags) const {
  std::map<std::string, Ints> perToken;
  std::vector<double> embeds;
  std::vector<double> frames;
  Ints lengths;
  Ints offsets{0};
  for (const Row& row : rows) {
    for (int64_t column = 0; column < std::ssize(row); ++column) {
      const Token& token = row[column];
      perToken["input_ids"].push_back(token.id);
      perToken["labels"].push_back(token.target);
      perToken["loss_mask"].push_back(token.inLoss ? 1 : 0);
      perToken[form == Form::Masked ? "attention_mask" : "unused"].push_back(token.attended ? 1
                                                                                            : 0);
      appendVectorOf(embeds, static_cast<double>(perToken["input_ids"].size()));
      if (isPlaceholder(token) && isKept(*this, row, column)) {
        lengths.push_back(token.frames);
      }
    }
    offsets.push_back(offsets.back() + std::ssize(row));
  }
  const int64_t frameCount = std::reduce(lengths.begin(), lengths.end());
  for (int64_t frame = 1; frame <= frameCount; ++frame) {
    appendVectorOf(frames, static_cast<double>(-frame));
  }

  intake::Batch batch{.settings = flags(extraFlags + " --placeholder-id 1 --placeholder-id 2" +
                                        (padId ? " --pad-id 7" : ""))};
  const auto add = [&batch]<class T>(const std::string& name, const Shape& shape,
                                     const std::vector<T>& values) {
    const DType dtype = std::is_same_v<T, double> ? DType::Float64 : DType::Int64;
    batch.fields.push_back({{name, Tensor(dtype, shape, HostArray<T>::copyOf(values))}, name});
  };
  Shape shape = form == Form::Flat ? Shape{offsets.back()} : Shape{std::ssize(rows), offsets[1]};
  for (const auto& [name, values] : perToken) {
    add(name, shape, values);
  }
  shape.push_back(channels);
  add("embeds", shape, embeds);
  add("replacements", {frameCount, channels}, frames);
  add("replacement_lens", {std::ssize(lengths)}, lengths);
  if (form == Form::Flat) {
    add("text_cu_seqlens", {std::ssize(offsets)}, offsets);
  }
  return batch;
}

ReferenceLayout ReferenceLayout::gathered(const Ints& slots) const {
  ReferenceLayout part;
  for (const int64_t slot : slots) {
    part.ids.push_back(ids[slot]);
    part.labels.push_back(labels[slot]);
    part.positions.push_back(positions[slot]);
    appendVectorOf(part.vectors, vectors[slot * PackCase::channels]);
  }
  return part;
}

ReferenceLayout referenceThd(const PackCase& batch) {
  const int64_t unit = batch.cp > 1 ? 2 * batch.cp : 1;
  std::vector<Sequence> sequences = splicedSequences(batch);
  ReferenceLayout layout;
  for (Sequence& sequence : sequences) {
    const auto fits = [&] {
      const int64_t total = layout.offsets.back() + std::ssize(sequence);
      return total % unit == 0 &&
             (&sequence != &sequences.back() ||
              (total % batch.tp == 0 && total % (batch.alignment * batch.cp) == 0));
    };
    while (!fits()) {
      sequence.push_back({.id = batch.padId.value_or(0)});
    }
    appendSequence(layout, sequence, 1);
  }
  return layout;
}

ReferenceLayout referenceBshd(const PackCase& batch) {
  std::vector<Sequence> sequences = splicedSequences(batch);
  const size_t longest = longestOf(sequences);
  ReferenceLayout layout;
  for (Sequence& sequence : sequences) {
    sequence.insert(sequence.begin(), longest - sequence.size(), {.id = batch.padId.value_or(0)});
    appendSequence(layout, sequence, 0);
  }
  return layout;
}

Ints referenceRankSlots(const Ints& offsets, int64_t cp, int64_t rank) {
  Ints slots;
  for (size_t sequence = 0; sequence + 1 < offsets.size(); ++sequence) {
    const int64_t length = offsets[sequence + 1] - offsets[sequence];
    for (int64_t place = 0; place < length; ++place) {
      const int64_t chunk = place * 2 * cp / length;
      if (chunk == rank || chunk == 2 * cp - 1 - rank) {
        slots.push_back(offsets[sequence] + place);
      }
    }
  }
  return slots;
}

int64_t shortRowsOpeningWithATarget(const PackCase& batch) {
  const std::vector<Sequence> sequences = splicedSequences(batch);
  return std::ranges::count_if(sequences, [&](const Sequence& sequence) {
    return sequence.size() < longestOf(sequences) && sequence.front().target != PackCase::ignored;
  });
}

std::map<std::string, Ints> referenceWarnings(const PackCase& batch) {
  const auto padOnly = [&](auto begin, auto end) {
    return std::all_of(begin, end, [&](const Token& token) { return isPad(batch, token); });
  };
  const bool padded = batch.form == PackCase::Form::Padded;
  std::map<std::string, Ints> offenders;
  int64_t index = 0;
  for (const Row& row : batch.rows) {
    for (int64_t column = 0; column < std::ssize(row); ++column, ++index) {
      if (!isPad(batch, row[column]) || !isKept(batch, row, column)) {
        continue;
      }
      const bool hadTarget = targetBeforeUnpadding(row[column]) != PackCase::ignored;
      if (hadTarget) {
        offenders["packing.pad-target-dropped"].push_back(index);
      }
      if (padded && padOnly(row.begin(), row.end())) {
        offenders["packing.all-padding-row"].push_back(index);
      } else if (padded && !hadTarget && padOnly(row.begin() + column, row.end())) {
        offenders["packing.trailing-pad-kept"].push_back(index);
      }
    }
  }
  return offenders;
}

}  // namespace batchscope::test
