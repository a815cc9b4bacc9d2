#include "engine/packing/transcript.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/error.h"
#include "engine/core/text.h"

namespace batchscope::packing {
namespace {

IndexRange withoutPadding(const BatchView& view, IndexRange slots) {
  if (view.has(slots.begin, SlotMark::Padding)) {
    slots.begin = view.runAround(slots.begin).end;
  }
  if (!slots.empty() && view.has(slots.end - 1, SlotMark::Padding)) {
    slots.end = view.runAround(slots.end - 1).begin;
  }
  return slots;
}

/// Returns the worst finding that a slot offends, or null. A view lists its findings worst first.
const Finding* worstFindingAt(const BatchView& view, int64_t slot) {
  const auto found = std::ranges::find_if(view.findings, [slot](const Finding& finding) {
    return std::ranges::binary_search(finding.offenders, slot);
  });
  return found == view.findings.end() ? nullptr : &*found;
}

std::string textOfToken(int64_t id, const tokenizer::Tokenizer* tokenizer) {
  return tokenizer != nullptr && tokenizer->pieceOf(id) ? std::string(tokenizer->runningTextOf(id))
                                                        : fmt::format(" {}", id);
}

TextRun runAt(const BatchView& view, const tokenizer::Tokenizer* tokenizer, int64_t slot) {
  const uint8_t marks = view.source.marks[slot];
  TextRun run{.slots = IndexRange::one(slot),
              .text = textOfToken(view.ids[slot], tokenizer),
              .part = view.turns.empty() || view.turns.tags[slot].role == chat::Role::None
                          ? chat::Part::Body
                          : view.turns.tags[slot].part,
              .isTrained = (marks & SlotMark::Trained) != 0,
              .isFolded = view.has(slot, SlotMark::Padding | SlotMark::Spliced)};
  run.finding = (marks & SlotMark::Offender) != 0 ? worstFindingAt(view, slot) : nullptr;
  return run;
}

bool goesOnWith(const BatchView& view, const TextRun& run, const TextRun& next) {
  return run.part == next.part && run.isTrained == next.isTrained && run.finding == next.finding &&
         run.isFolded == next.isFolded &&
         (!run.isFolded || view.ids[run.slots.begin] == view.ids[next.slots.begin]);
}

std::vector<TextRun> runsOf(const BatchView& view, const tokenizer::Tokenizer* tokenizer,
                            IndexRange slots) {
  std::vector<TextRun> runs;
  for (int64_t slot = slots.begin; slot < slots.end; ++slot) {
    TextRun next = runAt(view, tokenizer, slot);
    if (runs.empty() || !goesOnWith(view, runs.back(), next)) {
      runs.push_back(std::move(next));
      continue;
    }
    runs.back().slots.end = slot + 1;
    runs.back().text += next.isFolded ? "" : next.text;
  }
  for (TextRun& run : runs) {
    run.text = tokenizer::withBytesEscaped(run.text);
    if (run.isFolded) {
      run.text = fmt::format("({} × {}{})", trimmed(run.text), grouped(run.slots.size()),
                             view.has(run.slots.begin, SlotMark::Padding) ? ", padding" : "");
    }
  }
  return runs;
}

}  // namespace

std::vector<int64_t> chosenSequences(const BatchView& view, const Settings& settings) {
  const int64_t rows = view.dumped->summary.rows;
  const std::optional<int64_t> row = settings.integerIfAny(rowOption);
  if (row >= rows) {
    fail("has {}, and no row {}. Rows are counted from 0.", counted(rows, "row"), row.value_or(0));
  }
  std::vector<int64_t> sequences;
  for (int64_t sequence = 0; sequence < view.figures.spanOfSequence.size(); ++sequence) {
    if (!row || view.spans.offsets[view.figures.spanOfSequence[sequence]] / view.rowWidth == row) {
      sequences.push_back(sequence);
    }
  }
  const std::optional<int64_t> chosen = settings.integerIfAny(sequenceOption);
  if (chosen >= std::ssize(sequences)) {
    fail("has {}{}, and no sequence {}. Sequences are counted from 0.",
         counted(std::ssize(sequences), "sequence"), row ? fmt::format(" in row {}", *row) : "",
         chosen.value_or(0));
  }
  return chosen ? std::vector{sequences[*chosen]} : sequences;
}

bool hasOffenders(const BatchView& view, int64_t sequence) {
  return view.figures.offenders[view.figures.spanOfSequence[sequence]] > 0;
}

Transcript transcribe(const BatchView& view, const tokenizer::Tokenizer* tokenizer,
                      int64_t sequence, IndexRange within) {
  const int64_t span = view.figures.spanOfSequence[sequence];
  const IndexRange whole = view.spans.slotsOf(span);
  // Padding is shown only where it offends.
  const IndexRange text = withoutPadding(view, whole);
  const auto offends = [&view](int64_t begin, int64_t end) {
    return begin < end && (view.source.marks.over(begin, end).marks & SlotMark::Offender) != 0;
  };
  const IndexRange slots = IndexRange{offends(whole.begin, text.begin) ? whole.begin : text.begin,
                                      offends(text.end, whole.end) ? whole.end : text.end}
                               .clippedTo(within);

  Transcript transcript{sequence, whole.begin / view.rowWidth, view.rowAround(whole.begin).begin,
                        view.spans.lengths[span], view.figures.trained[span]};
  for (int64_t slot = slots.begin; slot < slots.end;) {
    const bool hasTurns = !view.turns.empty();
    const IndexRange paragraph =
        hasTurns ? view.turns.paragraphAround(slot).clippedTo(slots) : slots;
    const chat::Turn* turn = hasTurns ? view.turns.turnAround(slot) : nullptr;
    transcript.turns.push_back(
        {turn != nullptr ? turn->role : chat::Role::None, runsOf(view, tokenizer, paragraph)});
    slot = paragraph.end;
  }
  return transcript;
}

void writeJson(JsonWriter& json, const Transcript& transcript) {
  json.beginObject();
  json.key("sequence").integer(transcript.sequence);
  json.key("row").integer(transcript.row);
  json.key("tokens").integer(transcript.tokens);
  json.key("trained").integer(transcript.trained);
  json.key("turns").beginArray();
  for (const TranscribedTurn& turn : transcript.turns) {
    json.beginObject();
    json.key("role").text(nameOf(turn.role));
    json.key("runs").beginArray();
    for (const TextRun& run : turn.runs) {
      json.beginObject();
      json.key("index").integer(run.slots.begin - transcript.rowStart);
      json.key("tokens").integer(run.slots.size());
      json.key("part").text(nameOf(run.part));
      json.key("trained").boolean(run.isTrained);
      json.key("text").text(run.text);
      if (run.finding != nullptr) {
        json.key("rule").text(run.finding->rule->id);
      }
      json.endObject();
    }
    json.endArray();
    json.endObject();
  }
  json.endArray();
  json.endObject();
}

}  // namespace batchscope::packing
