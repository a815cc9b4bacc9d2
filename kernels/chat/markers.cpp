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

bool Trie::mayBeginIn(std::string_view text) const {
  for (; !text.empty(); text.remove_prefix(1)) {
    int64_t node = 0;
    for (const char byte : text) {
      node = steps[node * columnCount + columns[static_cast<uint8_t>(byte)]];
      if (node == 0 || spellings[node] != 0) {
        break;
      }
    }
    if (node != 0) {
      return true;
    }
  }
  return false;
}

FoundMarkers findMarkers(Device& device, const Alphabet& alphabet, const Buffer<const int64_t>& ids,
                         Span<const uint8_t> facts, int64_t shift) {
  const Buffer<uint8_t> marks(device, ids.size());
  const Buffer<const uint8_t> marksOfIds = upload(device, alphabet.marks);
  launch(device, ids.size(), MarkTokens{ids, facts, marksOfIds, shift, marks});

  const Trie& trie = alphabet.trie;
  FoundMarkers found{{ids, marks, upload(device, alphabet.texts.offsets),
                      upload(device, alphabet.texts.bytes), trie.columnCount,
                      upload(device, trie.columns), upload(device, trie.steps),
                      upload(device, trie.spellings)}};
  const Buffer<const int64_t> candidates = listMarked(device, marks, TokenMark::MayOpenMarker);
  const Buffer<Match> matches(device, candidates.size());
  const Buffer<uint8_t> isCue(device, candidates.size());
  const Buffer<uint8_t> sighted = filledMarks(device, 2 * (trie.spellingCount + 1), 0);
  launch(device, candidates.size(),
         MatchSpellings{TextReader::of(found.decoded), candidates, matches, isCue, sighted});

  const Buffer<const int64_t> chosen = listMarked(device, isCue, 1);
  const Buffer<int64_t> cueSlots(device, chosen.size());
  const Buffer<Match> cueMatches(device, chosen.size());
  launch(device, chosen.size(), GatherCues{chosen, candidates, matches, cueSlots, cueMatches});
  found.cueSlots = cueSlots;
  found.matches = cueMatches;

  const HostArray<uint8_t> flags = sighted.download(device);
  for (int64_t index = 0; index < flags.size(); index += 2) {
    found.sighted.push_back({flags[index] != 0, flags[index + 1] != 0});
  }
  return found;
}

}  // namespace batchscope::chat
