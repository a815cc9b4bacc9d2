#pragma once

#include <string>

#include <QPainter>

#include "engine/tokenizer/tokenizer.h"

namespace batchscope::widgets {

/// An id, with its text in quotes if there is a tokenizer.
std::string tokenWithText(int64_t id, const tokenizer::Tokenizer* tokenizer);

/// A token as its text, with the id below if there is room. Without a tokenizer, as its id.
void paintTokenChip(QPainter& painter, const QRect& cell, const QBrush& fill, const QColor& ink,
                    int64_t id, const tokenizer::Tokenizer* tokenizer);

}  // namespace batchscope::widgets
