#include "kernels/chat/markers.h"

#include <algorithm>

#include "kernels/chat/markers.cuh"
#include "kernels/common/marks.h"

namespace batchscope::chat {

Trie::Trie(const std::vector<std::string>& texts) : spellingCount(std::ssize(texts)), columns(256) {
  std::ranges::fill(columns.writable(), 0);
  for (const std::string& text : texts) {
    for (const char byte : text) {
      uint8_t& column = columns[static_cast<uint8_t>(byte)];
      column = column != 0 ? column : static_cast<uint8_t>(columnCount++);
    }
  }
  std::vector<uint16_t> nextNodes(columnCount);
  std::vector<uint16_t> endings(1);
  uint16_t spelling = 0;
  for (const std::string& text : texts) {
    int64_t node = 0;
    for (const char byte : text) {
      const int64_t step = node * columnCount + columns[static_cast<uint8_t>(byte)];
      if (nextNodes[step] == 0) {
        nextNodes[step] = static_cast<uint16_t>(endings.size());
        endings.push_back(0);
        nextNodes.resize(endings.size() * columnCount);
      }
      node = nextNodes[step];
    }
    endings[node] = ++spelling;
  }
  steps = HostArray<uint16_t>::copyOf(nextNodes);
  spellings = HostArray<uint16_t>::copyOf(endings);
}

Joint Trie::jointOf(std::string_view text) const {
  // Column 0 has a bit to itself, so that most tokens join nothing.
  const auto bitOf = [](int64_t column) { return column == 0 ? 1U : 2U << (column % 31); };
  Joint joint{.offers = bitOf(text.empty() ? 0 : columns[static_cast<uint8_t>(text.front())])};
  for (size_t first = 0; first < text.size(); ++first) {
    uint16_t node = 0;
    size_t end = first;
    do {
      node = steps[node * columnCount + columns[static_cast<uint8_t>(text[end++])]];
    } while (end < text.size() && node != 0 && spellings[node] == 0);
    joint.node = first == 0 && end == text.size() ? node : joint.node;
    joint.takes |= spellings[node] != 0 ? UINT32_MAX : 0;
    for (int64_t column = 1; node != 0 && column < columnCount; ++column) {
      joint.takes |= steps[node * columnCount + column] != 0 ? bitOf(column) : 0;
    }
  }
  return joint;
}

MarkerSearch::MarkerSearch(Device& device, const Alphabet& alphabet, const Segments& rows,
                           const Buffer<const int64_t>& ids, Span<const uint8_t> facts,
                           int64_t shift)
    : spellingCount_(alphabet.trie.spellingCount) {
  const Buffer<uint8_t> marks(device, ids.size());
  const Buffer<const uint8_t> marksOfIds = upload(device, alphabet.marks);
  const Buffer<const Joint> joints = upload(device, alphabet.joints);
  launch(device, ids.size(), LookUpMarks{ids, marksOfIds, joints, marks});
  launchRagged(device, rows, MarkPlaces{facts, shift == 1, marks});
  candidates_ = {device, marks, TokenMark::MayOpenMarker};

  const Trie& trie = alphabet.trie;
  decoded_ = {ids,
              marks,
              upload(device, alphabet.texts.offsets),
              upload(device, alphabet.texts.bytes),
              trie.columnCount,
              upload(device, trie.columns),
              upload(device, trie.steps),
              upload(device, trie.spellings),
              joints};
}

const MarkerSearch::Matched& MarkerSearch::match(Device& device) {
  if (matched_) {
    return *matched_;
  }
  const Buffer<const int64_t> slots = candidates_.indices(device);
  const Buffer<Match> matches(device, slots.size());
  const Buffer<uint8_t> isCue(device, slots.size());
  const Buffer<uint8_t> sighted = filledMarks(device, 2 * (spellingCount_ + 1), 0);
  launch(device, slots.size(),
         MatchSpellings{TextReader::of(decoded_), slots, matches, isCue, sighted});
  return matched_.emplace(Matched{slots, matches, {device, isCue, 1}, {device, sighted}});
}

FoundMarkers MarkerSearch::finish(Device& device) {
  const Matched& matched = match(device);
  const Buffer<const int64_t> chosen = matched.cues.indices(device);
  const Buffer<int64_t> cueSlots(device, chosen.size());
  const Buffer<Match> cueMatches(device, chosen.size());
  launch(device, chosen.size(),
         GatherCues{chosen, matched.slots, matched.matches, cueSlots, cueMatches});

  FoundMarkers found{decoded_, cueSlots, cueMatches};
  const HostArray<uint8_t>& flags = matched.sighted.get();
  for (int64_t index = 0; index < flags.size(); index += 2) {
    found.sighted.push_back({flags[index] != 0, flags[index + 1] != 0});
  }
  return found;
}

}  // namespace batchscope::chat
