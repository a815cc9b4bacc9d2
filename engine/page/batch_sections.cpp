#include "engine/page/batch_sections.h"

#include "engine/chat/summary.h"
#include "engine/core/text.h"
#include "engine/formats/write_png.h"
#include "engine/page/overview.h"
#include "engine/pixels/restore.h"

namespace batchscope::page {
namespace {

using packing::BatchView;

/// Returns the stretches of a sequence that are written out. Of a long one they are its start, its
/// end, and what surrounds each target.
std::vector<IndexRange> stretchesToRead(const BatchView& view, int64_t sequence,
                                        const std::set<int64_t>& targets) {
  constexpr int64_t mostWhole = 3000;
  constexpr int64_t atEnds = 600;
  constexpr int64_t aroundTarget = 150;
  const IndexRange whole = view.spans.slotsOf(view.figures.spanOfSequence[sequence]);
  if (view.marks.over(whole.begin, whole.end).counts[0] <= mostWhole) {
    return {whole};
  }
  const int64_t begin = view.has(whole.begin, packing::SlotMark::Padding)
                            ? view.runAround(whole.begin).end
                            : whole.begin;
  const int64_t end = view.runAround(whole.end - 1).begin;
  std::vector<IndexRange> wanted{{whole.begin, begin + atEnds}, {end - atEnds, whole.end}};
  for (auto slot = targets.lower_bound(whole.begin); slot != targets.lower_bound(whole.end);
       ++slot) {
    wanted.push_back({*slot - aroundTarget, *slot + aroundTarget});
  }
  std::ranges::sort(wanted, {}, &IndexRange::begin);
  std::vector<IndexRange> stretches;
  for (IndexRange each : wanted) {
    each = each.clippedTo(whole);
    each = IndexRange{view.runAround(each.begin).begin, view.runAround(each.end - 1).end}.clippedTo(
        whole);
    if (!stretches.empty() && each.begin <= stretches.back().end) {
      stretches.back().end = std::max(stretches.back().end, each.end);
    } else {
      stretches.push_back(each);
    }
  }
  return stretches;
}

std::string classesOf(const packing::TextRun& run) {
  std::string classes = run.isTrained ? "trained" : "";
  classes += run.isFolded ? " folded" : "";
  classes += !run.isTrained && (run.part == chat::Part::Header || run.part == chat::Part::Stop)
                 ? " marker"
                 : "";
  return run.finding != nullptr
             ? fmt::format("{} offender {}", classes, nameOf(run.finding->severity))
             : classes;
}

Html keyToText(const BatchView& view, bool hasTokenizer) {
  return Html("<p class='legend'><span>Key:</span> {}{}{}</p>\n",
              view.labels.empty() ? Html("<span>no labels</span> ")
                                  : Html("<span class='trained'>trained</span> "),
              std::ranges::all_of(view.findings, &HostArray<int64_t>::empty, &Finding::offenders)
                  ? Html()
                  : Html("<span class='offender {}'>at fault</span> ",
                         nameOf(view.findings.front().severity)),
              hasTokenizer ? "" : "These are ids. A tokenizer would show their text and turns.");
}

}  // namespace

void BatchSections::add(const showing::Shown& shown, const std::string& batch,
                        const std::string& title) {
  Writing writing{shown, shown.report.summary<pixels::PixelsSummary>()};
  for (const Finding& finding : shown.view.findings) {
    if (!finding.offenders.empty()) {
      writing.targets.insert(finding.offenders[0]);
    }
  }
  Html text;
  for (const int64_t sequence : shown.sequences) {
    text += sequenceOf(writing, sequence);
  }
  const auto anchorOfFinding = [&writing](const Finding& finding) {
    const auto found = finding.offenders.empty() ? writing.anchors.end()
                                                 : writing.anchors.find(finding.offenders[0]);
    return found != writing.anchors.end() ? found->second : "";
  };
  for (const Finding& finding : shown.view.findings) {
    if (std::string anchor = anchorOfFinding(finding); !anchor.empty()) {
      links_.push_back(
          {batch, finding.rule->id, finding.tensor, shown.rowInDataset, std::move(anchor)});
    }
  }
  text += otherPicturesOf(writing);
  if (text.empty()) {
    return;
  }

  const bool isRow = shown.rowInDataset.has_value();
  if (isRow) {
    links_.push_back({batch, {}, {}, shown.rowInDataset, newAnchor()});
    text = Html("<div id='{}'>{}</div>\n", links_.back().anchor, text);
  }
  if (!title.empty()) {
    html_ += Html("<h2>{}</h2>\n", title);
    html_ += shown.hasText() && !isRow ? overviewOfBatch(shown.view, anchorOfFinding) : Html();
    html_ += shown.hasText() ? keyToText(shown.view, tokenizer_ != nullptr) : Html();
  }
  html_ += text;
}

std::string BatchSections::anchorOf(const Finding& finding) const {
  const auto leadsTo = [&finding](const Link& link) {
    const bool isOfRule =
        link.rule == finding.rule->id && (finding.tensor.empty() || link.tensor == finding.tensor);
    return link.batch == finding.batch &&
           (link.row ? link.row == finding.row && (isOfRule || link.rule.empty()) : isOfRule);
  };
  const auto found = std::ranges::find_if(links_, leadsTo);
  return found != links_.end() ? found->anchor : "";
}

Html BatchSections::sequenceOf(Writing& writing, int64_t sequence) {
  const BatchView& view = writing.shown.view;
  Html turns;
  packing::Transcript transcript;
  std::optional<int64_t> written;
  for (const IndexRange stretch : stretchesToRead(view, sequence, writing.targets)) {
    context_.progress.report("Writing the page", 0);
    transcript = writing.shown.transcriptOf(sequence, tokenizer_ ? &tokenizer_->tokenizer : nullptr,
                                            stretch);
    turns += written ? Html("<p class='gap'>{} left out.</p>",
                            countedWith(stretch.begin - *written, "token", "is", "are"))
                     : Html();
    for (const packing::TranscribedTurn& turn : transcript.turns) {
      turns += turnOf(writing, turn, transcript.rowStart);
    }
    written = stretch.end;
  }
  turns += textBytesLeft_ <= 0
               ? Html("<p class='gap'>The page has no room for all of this text.</p>")
               : Html();
  const std::string name =
      transcript.row == transcript.sequence
          ? fmt::format("Row {}", transcript.row)
          : fmt::format("Sequence {}, in row {}", transcript.sequence, transcript.row);
  return Html("<div class='card'><h3><b>{}</b> · {}{}</h3>\n{}</div>\n", name,
              counted(transcript.tokens, "token"),
              view.labels.empty() ? "" : fmt::format(" · {} trained", grouped(transcript.trained)),
              turns);
}

Html BatchSections::turnOf(Writing& writing, const packing::TranscribedTurn& turn,
                           int64_t rowStart) {
  Html runs;
  for (const packing::TextRun& run : turn.runs) {
    runs += runOf(writing, run, rowStart);
  }
  if (runs.empty()) {
    return runs;
  }
  const Html tokens("<div class='tokens'>{}</div>", runs);
  const Html frame =
      writing.shown.view.turns.empty()
          ? tokens
          : Html("<div class='turn'><div class='role p-{}'>{}</div>{}</div>\n", nameOf(turn.role),
                 turn.role == chat::Role::None ? "" : nameOf(turn.role), tokens);
  textBytesLeft_ -= std::ssize(frame.markup()) - std::ssize(runs.markup());
  return frame;
}

Html BatchSections::runOf(Writing& writing, const packing::TextRun& run, int64_t rowStart) {
  constexpr int64_t mostBytesOfToken = 32;
  const auto firstTarget = writing.targets.lower_bound(run.slots.begin);
  const auto endOfTargets = writing.targets.lower_bound(run.slots.end);
  const bool isTarget = firstTarget != endOfTargets;
  // What findings lead to is written even when the budget is spent.
  if (textBytesLeft_ <= 0 && !isTarget) {
    return {};
  }
  const std::string anchor = isTarget ? newAnchor() : "";
  std::for_each(firstTarget, endOfTargets, [&](int64_t slot) { writing.anchors[slot] = anchor; });

  Html all;
  for (const int64_t place : writing.pictures ? writing.pictures->gallery.beginningIn(run.slots)
                                              : std::span<const int64_t>()) {
    all += pictureOf(*writing.pictures, place);
    writing.drawn.insert(place);
  }
  const Html span(
      "<span class='{}'{} title='{}index {}'>{}</span>", classesOf(run),
      isTarget ? Html(" id='{}'", anchor) : Html(),
      run.finding != nullptr ? fmt::format("{}, from ", run.finding->rule->id) : "from ",
      run.slots.begin - rowStart,
      Html::ofLines(run.text,
                    textBytesLeft_ > 0 ? 256 + mostBytesOfToken * run.slots.size() : 256));
  textBytesLeft_ -= std::ssize(span.markup());
  return all += span;
}

Html BatchSections::otherPicturesOf(const Writing& writing) {
  constexpr int64_t mostOthers = 24;
  if (!writing.pictures) {
    return {};
  }
  const std::vector<pixels::Picture>& pictures = writing.pictures->gallery.pictures;
  Html figures;
  int64_t others = 0;
  int64_t drawn = 0;
  for (int64_t place = 0; place < std::ssize(pictures); ++place) {
    if (writing.drawn.contains(place) || ++others > mostOthers) {
      continue;
    }
    if (const Html picture = pictureOf(*writing.pictures, place); !picture.empty()) {
      figures +=
          Html("<figure>{}<figcaption>{}</figcaption></figure>", picture, pictures[place].name());
      ++drawn;
    }
  }
  return figures.empty() ? figures
                         : Html("<div class='card'><h3><b>{}</b> · {} of {}</h3>{}</div>\n",
                                writing.drawn.empty() ? "Pictures" : "Other pictures", drawn,
                                grouped(others), figures);
}

Html BatchSections::pictureOf(const pixels::PixelsSummary& summary, int64_t place) {
  constexpr int64_t mostSide = 176;
  constexpr int64_t mostFrames = 4;
  const pixels::Picture& picture = summary.gallery.pictures[place];
  const int64_t frames = std::min(picture.frameCount(), mostFrames);
  Html images;
  for (int64_t index = 0; index < frames && pictureBytesLeft_ > 0; ++index) {
    const int64_t number = index * (picture.frameCount() - 1) / std::max<int64_t>(frames - 1, 1);
    const pixels::Frame frame =
        restorePicture(context_, picture, number, summary.normalisation, mostSide);
    if (!frame.rgb.empty()) {
      const std::string name =
          frames > 1 ? fmt::format("{}, frame {}", picture.name(), number) : picture.name();
      const Html image(
          "<img alt='{0}' title='{0}' src='{1}'>", name,
          Html::addressOfPng(formats::encodePng(frame.rgb, frame.height, frame.width)));
      pictureBytesLeft_ -= std::ssize(image.markup());
      images += image;
    }
  }
  return images;
}

}  // namespace batchscope::page
