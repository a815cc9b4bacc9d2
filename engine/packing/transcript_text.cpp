#include "engine/packing/transcript_text.h"

#include <algorithm>

#include <fmt/core.h>

#include "engine/core/text.h"

namespace batchscope::packing {
namespace {

constexpr size_t gutter = 13;
constexpr size_t textColumns = 100 - gutter;

/// Returns a character as it is shown. The brackets of the transcript itself become escapes.
std::string shownCharacter(std::string_view character) {
  const char32_t code = nextUtf8(character).character.value_or(0);
  if (code == U'⟦' || code == U'⟧' || code == U'⟪' || code == U'⟫' || code == U'↵') {
    return fmt::format("\\u{:04x}", static_cast<uint32_t>(code));
  }
  return code == '\n' ? "↵" : printable(character);
}

std::string styled(std::string_view text, const TextRun& run, bool hasLabels,
                   const Styles& styles) {
  if (run.finding != nullptr) {
    return styles.offender(run.finding->severity, text, run.isTrained);
  }
  if (run.isTrained) {
    return styles.trained(text);
  }
  return hasLabels ? styles.dim(text) : std::string(text);
}

/// Wraps the runs of a turn. Unlike prose, they keep all their white space.
class TurnLines {
 public:
  TurnLines(bool hasLabels, const Styles& styles) : hasLabels_(hasLabels), styles_(styles) {}

  void add(const TextRun& run) {
    setBrackets(run);
    for (std::string_view rest = run.text; !rest.empty();) {
      const std::string_view character = rest.substr(0, nextUtf8(rest).length);
      rest.remove_prefix(character.size());
      if (character != "\n" && std::exchange(endsLine_, false)) {
        breakLine(line_.size());
      }
      // No line is spent on line ends alone, or on the few words of a header.
      endsLine_ = character == "\n" && run.part != chat::Part::Header && hasText_;
      hasText_ = hasText_ || character != "\n";
      put({shownCharacter(character), &run});
    }
  }

  std::vector<std::string> finish() {
    const TextRun plain;
    setBrackets(plain);
    breakLine(line_.size());
    return std::move(lines_);
  }

 private:
  struct Glyph {
    std::string text;
    const TextRun* run = nullptr;  ///< It is null for a bracket.
  };

  void setBrackets(const TextRun& run) {
    if (styles_.hasColours()) {
      return;
    }
    const bool changesTrained = run.isTrained != isTrained_;
    const bool changesFinding = changesTrained || run.finding != finding_;
    for (const auto& [closes, bracket] : {std::pair{changesFinding && finding_ != nullptr, "⟫"},
                                          {changesTrained && isTrained_, "⟧"}}) {
      if (closes) {
        put({bracket});
      }
    }
    for (const auto& [opens, bracket] : {std::pair{changesTrained && run.isTrained, "⟦"},
                                         {changesFinding && run.finding != nullptr, "⟪"}}) {
      if (opens) {
        if (std::exchange(endsLine_, false)) {
          breakLine(line_.size());
        }
        put({bracket});
      }
    }
    isTrained_ = run.isTrained;
    finding_ = run.finding;
  }

  void put(Glyph glyph) {
    if (columns_ + columnsInTerminal(glyph.text) > textColumns) {
      const auto space = std::ranges::find(line_.rbegin(), line_.rend(), " ", &Glyph::text);
      const auto kept = static_cast<size_t>(line_.rend() - space);
      breakLine(2 * kept > line_.size() ? kept : line_.size());
    }
    columns_ += columnsInTerminal(glyph.text);
    line_.push_back(std::move(glyph));
  }

  /// Makes a line of the first `count` glyphs.
  void breakLine(size_t count) {
    std::string& line = lines_.emplace_back();
    for (size_t index = 0; index < count;) {
      const TextRun* run = line_[index].run;
      std::string text;
      for (; index < count && line_[index].run == run; ++index) {
        text += line_[index].text;
        columns_ -= columnsInTerminal(line_[index].text);
      }
      line += run != nullptr ? styled(text, *run, hasLabels_, styles_) : text;
    }
    line_.erase(line_.begin(), line_.begin() + static_cast<ptrdiff_t>(count));
  }

  bool hasLabels_;
  const Styles& styles_;
  std::vector<std::string> lines_;
  std::vector<Glyph> line_;
  size_t columns_ = 0;
  bool endsLine_ = false;
  bool hasText_ = false;
  bool isTrained_ = false;
  const Finding* finding_ = nullptr;
};

std::string findingLines(const TranscribedTurn& turn, int64_t rowStart, const Styles& styles) {
  std::string text;
  std::vector<const Finding*> named{nullptr};
  for (const TextRun& run : turn.runs) {
    if (std::ranges::count(named, run.finding) == 0) {
      named.push_back(run.finding);
      const Severity severity = run.finding->severity;
      text += fmt::format("{:{}}{} {}, at index {}\n", "", gutter,
                          styles.of(severity, fmt::format("^ {}", nameOf(severity))),
                          styles.bold(run.finding->rule->id), run.slots.begin - rowStart);
    }
  }
  return text;
}

}  // namespace

std::string transcriptLegend(const BatchView& view, const Styles& styles) {
  std::vector<std::string> entries;
  const bool hasColours = styles.hasColours();
  if (!view.labels.empty()) {
    entries.push_back(hasColours ? styles.trained("trained") : "⟦trained⟧");
    entries.push_back(styles.dim("not trained"));
  }
  if (const std::optional<Severity> worst = worstOf(view.findings)) {
    entries.push_back(hasColours ? styles.offender(*worst, "at fault", false) : "⟪at fault⟫");
  }
  return entries.empty() ? "" : fmt::format("{} {}\n", styles.dim("Key:"), listed(entries));
}

std::string transcriptText(const Transcript& transcript, bool hasLabels, const Styles& styles) {
  std::string text = fmt::format(
      "{} · row {} · {}{}\n", styles.bold(fmt::format("sequence {}", transcript.sequence)),
      transcript.row, counted(transcript.tokens, "token"),
      hasLabels ? fmt::format(" · {} trained", grouped(transcript.trained)) : "");
  for (const TranscribedTurn& turn : transcript.turns) {
    TurnLines lines(hasLabels, styles);
    for (const TextRun& run : turn.runs) {
      lines.add(run);
    }
    std::string head = styles.bold(fmt::format("  {:{}}", nameOf(turn.role), gutter - 2));
    for (const std::string& line : lines.finish()) {
      text += std::exchange(head, std::string(gutter, ' ')) + line + "\n";
    }
    text += findingLines(turn, transcript.rowStart, styles);
  }
  return text;
}

}  // namespace batchscope::packing
