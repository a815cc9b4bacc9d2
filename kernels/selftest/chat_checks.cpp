#include <array>

#include "kernels/chat/turns.h"
#include "kernels/common/rows.h"
#include "kernels/intake/digests.h"
#include "kernels/packing/rules/repeats.h"
#include "kernels/packing/rules/truncation.h"
#include "kernels/selftest/checks.h"

namespace batchscope::selftest {
namespace {

using chat::Act;
using chat::Role;

/// Returns a tiny vocabulary in which the first four ids are markers, and others can spell them.
chat::Alphabet tinyAlphabet() {
  const std::vector<std::string> markers{"<u>", "<a>", "<e>", "<t>"};
  std::vector<std::string> pieces = markers;
  pieces.insert(pieces.end(), {"<", "a", ">", "\n", "x", "y.<", "e> z", "yes", "no", "well", "so"});

  chat::Alphabet alphabet{.trie = chat::Trie(markers)};
  std::string texts;
  std::vector<int64_t> offsets;
  std::vector<uint8_t> marks;
  std::vector<chat::Joint> joints;
  pieces.emplace_back();
  for (const std::string& piece : pieces) {
    offsets.push_back(std::ssize(texts));
    texts += piece;
    joints.push_back(alphabet.trie.jointOf(piece));
    marks.push_back(bitsIf(joints.back().takes != 0, chat::TokenMark::MayOpenMarker) |
                    bitsIf(piece == "\n", chat::TokenMark::Blank) |
                    bitsIf(marks.size() < markers.size(), chat::TokenMark::Added));
  }
  alphabet.texts = {HostArray<int64_t>::copyOf(offsets),
                    HostArray<char>::copyOf(texts).as<uint8_t>()};
  alphabet.marks = HostArray<uint8_t>::copyOf(marks);
  alphabet.joints = HostArray<chat::Joint>::copyOf(joints);
  return alphabet;
}

chat::Grammar tinyGrammar() {
  return {HostArray<chat::Meaning>::copyOf(
              std::array<chat::Meaning, 5>{{{},
                                            {Act::Header, 1, Role::User},
                                            {Act::Header, 2, Role::Assistant},
                                            {Act::Stop, 3},
                                            {Act::OpensThinking, 4}}}),
          HostArray<chat::Gap>::copyOf(std::array{chat::Gap::of("\n")}),
          HostArray<int64_t>::copyOf(std::array{int64_t{2}})};
}

}  // namespace

std::vector<Check> chatChecks(int64_t size) {
  constexpr int64_t width = 20;
  const int64_t rows = size / width + 1;
  const HostArray<int64_t> ids = seededArray<int64_t>(rows * width, -1, 15);
  const HostArray<int64_t> mask = seededArray<int64_t>(rows * width, 0, 2);

  std::vector<Check> checks;
  checks.emplace_back("turns of chats", [=](Device& device) {
    intake::SlotTensors tensors{.ids = upload(device, ids)};
    tensors.labels = intake::deriveLabels(device, tensors.ids, upload(device, mask), -100);
    const Segments table = evenRows(device, rows, width);
    const intake::SpanLayout layout{.rows = table, .spans = table, .filledRows = table};
    const intake::FoundSequences sequences = findSequences(device, tensors, layout);
    intake::markLive(device, table, false, sequences.facts);

    const chat::FoundMarkers markers =
        chat::MarkerSearch(device, tinyAlphabet(), table, tensors.ids, sequences.facts, 0)
            .finish(device);
    const chat::Grammar grammar = tinyGrammar();
    const chat::FoundTurns found = findTurns(
        device, markers, grammar, {sequences, tensors.labels, table.offsets, 0, ids.size(), width});
    std::vector<int64_t> sums(found.tally.signs.begin(), found.tally.signs.end());
    for (const chat::RoleCount& role : found.tally.roles) {
      sums.insert(sums.end(), {role.turns, role.tokens, role.trained});
    }
    return downloadAll(
        device, found.marks, found.cueMarks, found.flaws, found.signs, upload(device, sums),
        tagSlots(device, found),
        listOffenders(device, found, chat::TurnSign::PromptTrained, chat::Offence::TrainedText),
        keepOutsideTurns(device, found, found.cueSlots),
        dropStopLabels(device, found, tensors.labels, upload(device, grammar.stopIds), 0,
                       found.cueSlots),
        packing::measureCut(device, {tensors, layout, sequences}, {.length = width / 2},
                            found.turns)
            .losses,
        packing::measureCut(device, {tensors, layout, sequences}, {.length = 3, .stopIds = {2}}, {})
            .sums);
  });
  checks.emplace_back("repeats and digests of samples", [=](Device& device) {
    const HostArray<int64_t> offsets = seededOffsets(size / 200 + 1, 1, 400);
    const Segments samples = uploadSegments(device, offsets);
    HostArray<int64_t> tokens(samples.items);
    for (int64_t slot = 0; slot < tokens.size(); ++slot) {
      tokens[slot] = slot % (slot / 300 % 20 + 1);
    }
    const intake::SlotTensors tensors{.ids = upload(device, tokens)};
    const intake::SpanLayout layout{.rows = samples, .spans = samples, .filledRows = samples};
    const intake::FoundSequences sequences = findSequences(device, tensors, layout);
    return downloadAll(device, packing::listRepeats(device, {tensors, layout, sequences}, {}),
                       digestEachSequence(device, samples, tensors.ids, sequences));
  });
  return checks;
}

}  // namespace batchscope::selftest
