#pragma once

#include <set>

#include "engine/page/html.h"
#include "engine/pixels/pixels.h"
#include "engine/showing/showing.h"

namespace batchscope::page {

/// The part of a page that shows batches: their lanes, their text and their pictures. All batches
/// share one budget, which keeps the page small.
class BatchSections {
 public:
  BatchSections(const Context& context, tokenizer::SharedTokenizer tokenizer)
      : context_(context), tokenizer_(std::move(tokenizer)) {}

  /// `batch` is the name by which findings refer to it. Without a title, it has no heading of its
  /// own.
  void add(const showing::Shown& shown, const std::string& batch, const std::string& title);

  void addRemark(std::string_view text) { html_ += Html("<p class='muted'>{}</p>\n", text); }

  /// Returns the anchor of a finding's first token, or else of its row. It is empty if neither is
  /// shown.
  std::string anchorOf(const Finding& finding) const;

  const Html& html() const { return html_; }

 private:
  /// What is known while one batch is written.
  struct Writing {
    const showing::Shown& shown;
    std::shared_ptr<const pixels::PixelsSummary> pictures;
    std::set<int64_t> targets;               ///< Findings lead to these slots.
    std::map<int64_t, std::string> anchors;  ///< These targets have been written.
    std::set<int64_t> drawn;  ///< These are the places of the pictures that stand in the text.
  };

  struct Link {
    std::string batch;
    std::string_view rule;  ///< It is empty for a whole row of a dataset.
    std::string tensor;
    std::optional<int64_t> row;
    std::string anchor;
  };

  Html sequenceOf(Writing& writing, int64_t sequence);
  Html turnOf(Writing& writing, const packing::TranscribedTurn& turn, int64_t rowStart);
  Html runOf(Writing& writing, const packing::TextRun& run, int64_t rowStart);
  Html otherPicturesOf(const Writing& writing);

  /// Returns nothing once the page has all the pictures that it may.
  Html pictureOf(const pixels::PixelsSummary& summary, int64_t place);

  std::string newAnchor() { return fmt::format("at{}", anchorCount_++); }

  const Context& context_;
  tokenizer::SharedTokenizer tokenizer_;
  Html html_;
  std::vector<Link> links_;
  int64_t anchorCount_ = 0;
  int64_t textBytesLeft_ = int64_t{2} << 20;
  int64_t pictureBytesLeft_ = int64_t{3} << 20;
};

}  // namespace batchscope::page
