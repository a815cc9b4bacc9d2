#include "tests/engine/check_reference_texts.h"

#include <algorithm>
#include <set>

namespace batchscope::test {
namespace {

class ReferenceTexts : ReferenceSlots {
 public:
  explicit ReferenceTexts(const ReferenceSlots& slots) : ReferenceSlots(slots) {}

  std::map<std::string, Ints> run() {
    judgeIds();
    if (batch.perSlot.contains("attention_mask")) {
      judgeHiddenText();
      judgeEnds();
    }
    if (batch.task == "causal" && !labels.empty()) {
      judgeDuplicates();
    } else if (batch.task == "rollout" && !labels.empty()) {
      judgeGroups();
    } else if (batch.task == "preference" && sequences.size() % 2 == 0 &&
               (dialect != "padded" || std::ssize(sequences) == batch.rows)) {
      judgePairs();
    }
    for (auto& [finding, offenders] : found_) {
      std::ranges::sort(offenders);
    }
    return found_;
  }

 private:
  Ints textOf(const Ints& slots, size_t count = SIZE_MAX) const {
    Ints text;
    for (size_t place = 0; place < std::min(count, slots.size()); ++place) {
      text.push_back(ids[slots[place]]);
    }
    return text;
  }

  bool isTrained(const Ints& slots, size_t place) const {
    return place < slots.size() && slots[place] - shift() >= slots.front() &&
           isLive(slots[place] - shift());
  }

  size_t promptOf(const Ints& slots) const {
    size_t place = 0;
    while (place < slots.size() && !isTrained(slots, place)) {
      ++place;
    }
    return place;
  }

  void judgeIds() {
    found_["E id-range"] = where([&](int64_t t) {
      return ids[t] >= flag("vocab-size").value_or(INT64_MAX) && ids[t] != flag("placeholder-id");
    });
    Ints unknown;
    size_t tokens = 0;
    for (const Ints& slots : sequences) {
      const auto isKnown = [&](int64_t t) { return ids[t] != flag("unk-id"); };
      for (auto slot = slots.begin(); slot != slots.end(); ++slot) {
        if (!isKnown(*slot) && std::any_of(slots.begin(), slot, isKnown) &&
            std::any_of(slot, slots.end(), isKnown)) {
          unknown.push_back(*slot);
        }
      }
      tokens += slots.size();
    }
    const auto unknownId = flag("unk-id");
    if (unknown.size() >= 8 && 5 * unknown.size() >= tokens && unknownId != flag("pad-id") &&
        unknownId != flag("eos-id") && unknownId != flag("bos-id")) {
      found_["W unknown-tokens"] = unknown;
    }
  }

  void judgeHiddenText() {
    Ints varied;
    Ints lone;
    bool padsInside = false;
    for (const int64_t t : where([&](int64_t u) { return isMasked(u); })) {
      const Ints real = where([&](int64_t u) { return inOneRow(t, u) && isReal(u); });
      if (real.empty() || real.back() < t) {
        continue;
      }
      const bool isInside = real.front() < t;
      const Ints beside =
          where([&](int64_t u) { return std::abs(u - t) == 1 && inOneRow(t, u) && isMasked(u); });
      const bool isPad = padIsDistinct() && ids[t] == flag("pad-id");
      if (std::ranges::count(textOf(beside), ids[t]) > 0) {
        padsInside = padsInside || isInside;
      } else if (!isPad && !beside.empty()) {
        varied.push_back(t);
      } else if (!isPad && isInside && mask[t - 1] == mask[t + 1] &&
                 (positions.empty() || positions[t + 1] != 0)) {
        lone.push_back(t);
      }
    }
    varied.insert(varied.end(), lone.begin(), padsInside ? lone.begin() : lone.end());
    found_["W mask-hides-text"] = varied;
  }

  void judgeEnds() {
    const int64_t leastRun = padIsDistinct() && flag("pad-id") != flag("bos-id") ? 2 : 3;
    for (const Ints& slots : sequences) {
      const auto text =
          std::ranges::find_if(slots, [&](int64_t t) { return ids[t] != flag("pad-id"); });
      if (dialect == "padded" && text != slots.end() && text - slots.begin() >= leastRun) {
        found_["E padding-attended"].push_back(slots.front());
      }
      const size_t answer = promptOf(slots);
      if (batch.task == "rollout" && answer > 0 && answer < slots.size() &&
          slots[answer] > slots[answer - 1] + 1) {
        found_["E padding-inside"].push_back(slots[answer - 1] + 1);
      }
    }
  }

  /// Texts with padding inside them count as the same only if that is in the same places.
  void judgeDuplicates() {
    std::set<Ints> seen;
    Ints copies;
    for (const Ints& slots : sequences) {
      const Ints whole(ids.begin() + slots.front(), ids.begin() + slots.back() + 1);
      if (slots.size() >= 8 && !seen.insert(whole).second) {
        copies.push_back(slots.front());
      }
    }
    if (2 * copies.size() >= sequences.size()) {
      found_["W duplicate-sequences"] = copies;
    }
  }

  void judgeGroups() {
    std::map<Ints, std::vector<Ints>> groups;
    for (const Ints& slots : sequences) {
      groups[textOf(slots, promptOf(slots))].push_back(slots);
    }
    std::erase_if(groups,
                  [](const auto& group) { return group.first.empty() || group.second.size() < 2; });
    const auto isUniform = [&](const auto& group) {
      return std::ranges::all_of(group.second, [&](const Ints& slots) {
        return textOf(slots) == textOf(group.second.front());
      });
    };
    const bool areAll = groups.size() > 1 && std::ranges::all_of(groups, isUniform);
    for (const auto& group : groups) {
      const auto& [prompt, members] = group;
      if (isUniform(group) && members.front().size() > prompt.size() &&
          (areAll || (members.front().size() >= prompt.size() + 4 &&
                      (members.size() >= 3 || members.size() == sequences.size())))) {
        for (size_t member = 1; member < members.size(); ++member) {
          found_["W group-identical"].push_back(members[member].front());
        }
      }
    }
  }

  void judgePairs() {
    for (size_t pair = 0; pair < sequences.size() / 2; ++pair) {
      const Ints& chosen = sequences[pair];
      const Ints& rejected = sequences[pair + sequences.size() / 2];
      const Ints one = textOf(chosen);
      const Ints other = textOf(rejected);
      if (one == other) {
        found_["W pair-identical"].push_back(rejected.front());
      }
      const auto shared = static_cast<size_t>(std::ranges::mismatch(one, other).in1 - one.begin());
      const auto isInPrompt = [&](const Ints& slots) {
        return shared < slots.size() &&
               (promptOf(slots) > shared + 1 || promptOf(slots) == slots.size());
      };
      if (!labels.empty() && isInPrompt(chosen) && isInPrompt(rejected)) {
        found_["W pair-prompts-differ"].push_back(rejected[shared]);
      }
    }
  }

  std::map<std::string, Ints> found_;
};

}  // namespace

std::map<std::string, Ints> referenceFindingsOnTexts(const ReferenceSlots& slots) {
  return slots.ids.empty() ? std::map<std::string, Ints>() : ReferenceTexts(slots).run();
}

}  // namespace batchscope::test
