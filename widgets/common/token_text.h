#pragma once

#include <string>

#include <QPainter>

#include "engine/tokenizer/tokenizer.h"

namespace batchscope::widgets {

/// Returns an id, followed by its text in quotes if there is a tokenizer.
std::string tokenWithText(int64_t id, const tokenizer::Tokenizer* tokenizer);

/// Returns a token's text with its spaces made visible, or else its id.
QString chipTextOf(int64_t id, const tokenizer::Tokenizer* tokenizer);

/// Returns nothing if the batch has no ids.
inline std::optional<int64_t> idAt(const HostArray<int64_t>& ids, int64_t index) {
  return ids.empty() ? std::nullopt : std::optional(ids[index]);
}

/// Paints a token as its text, with the id below if there is room. Without a tokenizer it paints
/// the id.
void paintTokenChip(QPainter& painter, const QRect& cell, const QBrush& fill, const QColor& ink,
                    std::optional<int64_t> token, const tokenizer::Tokenizer* tokenizer);

}  // namespace batchscope::widgets
