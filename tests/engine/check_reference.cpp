#include "tests/engine/check_reference.h"

#include <algorithm>

#include "tests/engine/check_reference_slots.h"
#include "tests/engine/check_reference_texts.h"

namespace batchscope::test {
namespace {

/// The label at t asks the model, at slot p = q - 1, for the token of slot q = t + shift.
class ReferenceRules : ReferenceSlots {
 public:
  using ReferenceSlots::ReferenceSlots;

  ReferenceCheck run() {
    judgeMasks();
    judgePositions();
    judgeSequences();
    judgeShift();
    add("E placeholder-supervised",
        liveWhere([&](int64_t t) { return labels[t] == flag("placeholder-id"); }));
    add("E label-range", liveWhere([&](int64_t t) { return isOutOfRange(t); }));
    if (offset != 2 && offset != -1) {
      judgePadding();
      if (predictsNext()) {
        judgeLeaks();
        judgeCopies();
        judgeEos();
        judgeDoubleEos();
      }
    }
    for (const auto& [finding, offenders] : referenceFindingsOnTexts(*this)) {
      add(finding, offenders);
    }

    Ints firstSlots;
    std::ranges::transform(sequences, std::back_inserter(firstSlots),
                           [](const Ints& slots) { return slots.front(); });
    return {.dialect = dialect,
            .realSlots = where([&](int64_t t) { return isReal(t); }),
            .firstSlots = firstSlots,
            .liveSlots = where([&](int64_t t) { return isLive(t); }),
            .hasLabels = !labels.empty(),
            .labelOffset = offset,
            .findings = findings_};
  }

 private:
  void add(const std::string& finding, const Ints& offenders) {
    if (!offenders.empty()) {
      findings_[finding] = offenders;
    }
  }

  Ints liveWhere(const Test& test) const {
    return where([&](int64_t t) { return isLive(t) && test(t); });
  }

  bool isOutOfRange(int64_t t) const {
    return labels[t] != flag("placeholder-id") &&
           (labels[t] < 0 || labels[t] >= flag("vocab-size").value_or(INT64_MAX));
  }

  bool seesAnotherSequence(int64_t t) const {
    const Ints keys = where([&](int64_t key) {
      return inOneRow(t, key) && batch.sees[t * width + key % width] != 0 && isReal(key) &&
             !inOneSequence(t, key);
    });
    return !keys.empty();
  }

  void judgeMasks() {
    add("E sees-label", where([&](int64_t t) {
          return predictsNext() && sees(t, t + 1) && isReal(t) && isLive(t + 1 - shift());
        }));
    if (width != batch.width || (dialect != "nemo-thd" && dialect != "hf-flatten" &&
                                 dialect != "position-ids" && dialect != "square-mask")) {
      return;
    }
    if (!batch.sees.empty()) {
      add("E mask-crosses-boundary",
          where([&](int64_t t) { return isReal(t) && seesAnotherSequence(t); }));
    } else if (!mask.empty() && std::ranges::max(mask) <= 1 &&
               !where([&](int64_t t) { return opensLater(t); }).empty()) {
      findings_["W mask-hides-packing"];
    }
  }

  void judgePositions() {
    if (positions.empty()) {
      add("W position-not-reset",
          where([&](int64_t t) { return dialect == "square-mask" && opensLater(t); }));
      return;
    }
    add("W position-not-reset",
        where([&](int64_t t) { return opensLater(t) && positions[t] != base; }));
    const Ints breaks = where(
        [&](int64_t t) { return inOneSequence(t - 1, t) && positions[t] != positions[t - 1] + 1; });
    const bool central =
        std::ranges::all_of(breaks, [&](int64_t t) { return 2 * (t % width) == width; });
    const bool mayBeShard = batch.offsets.empty() && (flag("cp") > 1 || central);
    add(mayBeShard ? "W position-break" : "E position-break", breaks);
  }

  void judgeSequences() {
    const auto live = [&](int64_t t) { return isLive(t); };
    Ints doubled;
    Ints idle;
    for (const Ints& slots : sequences) {
      if (slots.size() < 2) {
        continue;
      }
      if (!ids.empty() && ids[slots[0]] == flag("bos-id") && ids[slots[1]] == flag("bos-id")) {
        doubled.push_back(slots[1]);
      }
      if (!labels.empty() && std::ranges::none_of(slots, live)) {
        idle.push_back(slots[0]);
      }
    }
    add("W double-bos", doubled);
    if (where(live).empty()) {
      add("E unsupervised", idle);
    } else if (predictsNext()) {
      add("W unsupervised", idle);
    }
  }

  void judgeShift() {
    const bool stated = !batch.statedLabels.empty() && !derived;
    if (offset.value_or(expected) > expected) {
      findings_[stated || offset == 2 ? "E double-shift" : "W double-shift"];
    } else if (offset.value_or(expected) < expected) {
      findings_[stated || offset == -1 ? "E missing-shift" : "W missing-shift"];
    }
  }

  bool isPlainPretraining() const {
    const Ints real = where([&](int64_t t) { return isReal(t); });
    for (size_t index = 1; index + 1 < real.size(); ++index) {
      if (inOneRow(real[index - 1], real[index + 1]) && !isMarked(real[index])) {
        return false;
      }
    }
    return true;
  }

  void judgeLeaks() {
    const Ints leaks = liveWhere([&](int64_t t) {
      const int64_t q = t + shift();
      if (!opensLater(q) || shift() == 0) {
        return opensLater(q);
      }
      return labels[t] != flag("eos-id") &&
             (ids.empty() ? dialect == "nemo-thd" : labels[t] == ids[q]);
    });
    add(derived || isPlainPretraining() ? "W label-leak" : "E label-leak", leaks);
  }

  std::optional<int64_t> firstHiddenId() const {
    const auto masked = std::ranges::find(mask, 0);
    return ids.empty() || masked == mask.end() ? std::nullopt
                                               : std::optional(ids[masked - mask.begin()]);
  }

  std::optional<int64_t> padId() const { return flag("pad-id") ? flag("pad-id") : firstHiddenId(); }

  bool isUnmaskedPadding(int64_t q) const {
    const auto isPadAt = [&](int64_t t) {
      return inOneRow(t, q) && isReal(t) && ids[t] == padId();
    };
    const int64_t first = q - q % width;
    if (ids.empty() || (ids[first] != padId() && ids[first + width - 1] != padId())) {
      return false;
    }
    return isPadAt(q) &&
           (padIsDistinct() ? isPadAt(q - 1) || isPadAt(q + 1) : isPadAt(q - 1) && isPadAt(q - 2));
  }

  void judgePadding() {
    add("E padding-supervised", liveWhere([&](int64_t t) {
          const int64_t q = t + shift();
          const bool isPad = labels[t] == padId();
          if (inOneRow(t, q) && isReal(q)) {
            return isPad && isUnmaskedPadding(q);
          }
          return !inOneRow(t, q - 1) || !isReal(q - 1) || (padIsDistinct() && isPad);
        }));
  }

  void judgeCopies() {
    const Ints strangers = liveWhere([&](int64_t t) {
      const int64_t q = t + shift();
      return !ids.empty() && !isOutOfRange(t) && inOneSequence(q - 1, q) && labels[t] != ids[q];
    });
    if (offset) {
      add("W label-mismatch", strangers);
    } else if (voters >= 4) {
      findings_["E labels-unrelated"] = strangers;
    }
  }

  void judgeEos() {
    if (ids.empty()) {
      return;
    }
    const std::optional<int64_t> stop = flag("eos-id") ? flag("eos-id") : firstHiddenId();
    const bool mayBeHidden = batch.task == "rollout" && flag("eos-id");
    add("W eos-masked", where([&](int64_t q) {
          const bool isInText =
              inOneSequence(q - 1, q) || (mayBeHidden && inOneRow(q - 1, q) && !startsSpan(q));
          return ids[q] == stop && isInText && inOneSequence(q - 2, q - 1) &&
                 isLive(q - 1 - shift()) && ids[q - 1] != stop && !isLive(q - shift()) &&
                 !(ids[q - 2] == stop && inOneRow(q, q - 2 - shift()) && isLive(q - 2 - shift()));
        }));
  }

  void judgeDoubleEos() {
    if (ids.empty() || labels.empty() || findings_.contains("E padding-supervised")) {
      return;
    }
    const auto isEos = [&](int64_t q) { return isReal(q) && ids[q] == flag("eos-id"); };
    const auto repeats = [&](int64_t q) {
      return inOneSequence(q - 1, q) && isEos(q - 1) && isEos(q);
    };
    const auto closes = [&](int64_t q) { return isEos(q) && !inOneSequence(q, q + 1); };
    const auto isDouble = [&](int64_t q) {
      return repeats(q) && !repeats(q - 1) && !repeats(q + 1) &&
             (padIsDistinct() || isLive(q - shift()));
    };
    const size_t runs = where([&](int64_t q) { return isEos(q) && !repeats(q); }).size();
    const bool isBosToo = flag("bos-id") == flag("eos-id");
    if (!isBosToo && 2 * where(isDouble).size() >= runs) {
      add("W double-eos", where(isDouble));
    } else if (!isBosToo || 2 * where(closes).size() > sequences.size()) {
      add("W double-eos", where([&](int64_t q) { return isDouble(q) && closes(q); }));
    }
  }

  std::map<std::string, Ints> findings_;
};

}  // namespace

ReferenceCheck referenceCheck(const CheckCase& batch) {
  return ReferenceRules(batch).run();
}

}  // namespace batchscope::test
